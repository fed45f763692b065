"""Keeps what the model works out about a document or a scope, so that all rules share one answer."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

AnyKeeper = TypeVar("AnyKeeper", bound="Keeper")
Answer = TypeVar("Answer")


class Keeper:
    """An object on which `kept` functions store their answers."""

    def __init__(self) -> None:
        self._kept: dict[object, Any] = {}

    def forget(self) -> None:
        self._kept = {}


def kept(work_out: Callable[[AnyKeeper], Answer]) -> Callable[[AnyKeeper], Answer]:
    """As `functools.cache`, but the answer lives on the argument, and goes when a large run lets go of that."""

    @wraps(work_out)
    def ask(owner: AnyKeeper) -> Answer:
        if work_out not in owner._kept:
            owner._kept[work_out] = work_out(owner)
        answer: Answer = owner._kept[work_out]
        return answer

    return ask
