"""A progress bar, for a run that is long enough to need one."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
LONG_RUN = 10_000


def progress(files: int, items: Sequence[T]) -> Iterable[T]:
    """The items, with a bar on stderr while they are used up. It leaves nothing behind."""
    if files < LONG_RUN or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, "Checking", console=Console(stderr=True), transient=True)
