"""Runs commands in turns, so that a busy moment slows them all alike, and prints their medians."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Contender(NamedTuple):
    name: str
    command: Sequence[str | Path]
    folder: Path
    count_files: Callable[[], int | str] = lambda: ""
    prepare: Callable[[], object] = lambda: None
    """Runs before each turn, off the clock."""


class Turn(NamedTuple):
    seconds: float
    megabytes: float


def run(contender: Contender) -> Turn:
    contender.prepare()
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            contender.command, cwd=contender.folder, stdout=output, stderr=subprocess.DEVNULL, stdin=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{contender.name} exited with {process.returncode}")
    return Turn(seconds, usage.ru_maxrss / (1 << 20 if os.uname().sysname == "Darwin" else 1 << 10))


def take_turns(contenders: Sequence[Contender], turns: int) -> list[list[Turn]]:
    return [[run(contender) for contender in contenders] for _ in range(turns + 1)][1:]  # The first warms the disk.


def race(title: str, contenders: Sequence[Contender], turns: int) -> None:
    """The ratio is the median, over the turns, of the first contender's time to this one's."""
    rounds = take_turns(contenders, turns)
    print(f"\n{title}\n  {'':<34}{'seconds':>8}{'first/this':>12}{'peak MB':>9}{'files':>8}")
    for index, contender in enumerate(contenders):
        seconds = statistics.median(turn[index].seconds for turn in rounds)
        ratio = statistics.median(turn[0].seconds / turn[index].seconds for turn in rounds)
        peak = max(turn[index].megabytes for turn in rounds)
        print(
            f"  {contender.name:<34}{seconds:>8.3f}{ratio:>12.3f}{peak:>9.0f}{contender.count_files():>8}", flush=True
        )
