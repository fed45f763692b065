"""Python's `logging`, which prints to stdout once it is told to."""

import re

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.steps import Name, Step
from agentlint.claude.hooks.code.values import Special

_LEVELS = {"debug": 10, "info": 20, "warn": 30, "warning": 30, "error": 40, "exception": 40, "critical": 50}
# A level that depends on a condition or a variable matches as no key of `_LEVELS`.
_LEVEL_SET = r"""(?:\blevel ?= ?|\bsetLevel\()(?:logging\.|["'])?(\w*(?:["']? if)?)"""
_STREAM = Name("(log stream)")


def logging_call(
    name: str, arguments: list[Step], keywords: dict[str, Step], place: tuple[int, int], script: str
) -> Step:
    """None for a call that neither directs the log nor adds a line to it. A handler stands for its stream."""
    first = keywords.get("stream", arguments[0] if arguments else None)
    logger, _, method = name.rpartition(".")
    if name == "logging.StreamHandler":
        return first
    if name == "logging.basicConfig" or method == "addHandler":
        handlers = keywords.get("handlers")
        is_listed = isinstance(handlers, steps.NewList) and Special.STDOUT in handlers.items
        return steps.Assign(_STREAM, Special.STDOUT if is_listed else first)
    if method in _LEVELS and "log" in logger.lower() and _is_let_through(_LEVELS[method], script):
        return [*arguments[1:], steps.Write(first, _STREAM, *place)]
    return None


def _is_let_through(level: int, script: str) -> bool:
    """Whether a line passes every level that the script sets. With several loggers, that is not known."""
    limits = [limit.lower() for limit in re.findall(_LEVEL_SET, script)] or ["warning"]
    return script.count("getLogger(") < 2 and all(limit in _LEVELS and level >= _LEVELS[limit] for limit in limits)
