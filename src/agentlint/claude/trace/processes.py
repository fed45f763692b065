"""Runs commands side by side as Claude Code runs hooks: each in a session of its own, with sockets for its streams."""

import contextlib
import os
import selectors
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from agentlint import UserError
from agentlint.claude.hooks.answers import HookOutput

MAX_BYTES = 16 * 1024 * 1024
"""Of each stream. A process that prints more is ended."""
MAX_PROCESSES = 64
_LINGER = 0.5
"""How long a background child may go on printing after the hook has exited."""
_GRACE = 0.2
"""How long a process has between SIGTERM and SIGKILL."""


class ProcessPlan(NamedTuple):
    arguments: Sequence[str]
    environment: Mapping[str, str]
    timeout: float


class Ending(NamedTuple):
    number: int
    """The place of its plan in the list."""
    output: HookOutput
    is_cut: bool = False
    """Whether agentlint ended it for printing too much."""


def run_all(plans: Sequence[ProcessPlan], folder: str, stdin: bytes) -> list[Ending]:
    """In the order of finishing. However this function is left, no process that has not finished survives it."""
    if os.name != "posix":
        raise UserError("hooks can be run only on Linux and macOS; on Windows, use WSL")
    if len(plans) > MAX_PROCESSES:
        raise UserError(f"{len(plans)} handlers fire at once, and agentlint runs at most {MAX_PROCESSES}")
    endings: list[Ending] = []
    running: dict[int, _Process] = {}
    with selectors.DefaultSelector() as selector, _interruptible():
        try:
            for number, plan in enumerate(plans):
                try:
                    running[number] = _Process(plan, folder, stdin, selector)
                except (OSError, ValueError) as error:
                    cause = getattr(error, "strerror", None) or str(error)
                    endings.append(Ending(number, HookOutput(status=None, failure=f"it cannot be started: {cause}")))
            while running:
                is_exiting = any(process.is_silent for process in running.values())
                for key, _ in selector.select(0.0005 if is_exiting else 0.02):
                    key.data(key.fileobj)
                for number, process in list(running.items()):
                    if output := process.outcome():
                        endings.append(Ending(number, output, process.is_cut))
                        running.pop(number).close()
        finally:
            for process in running.values():
                process.kill()
                process.close()
    return endings


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """The hooks are in sessions of their own, so a signal that ends agentlint would not reach them."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT) if is_main else ()
    former = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in former.items():
            signal.signal(number, handler)


class _Process:
    def __init__(self, plan: ProcessPlan, folder: str, stdin: bytes, selector: selectors.BaseSelector) -> None:
        ours, theirs = zip(*(socket.socketpair() for _ in range(3)), strict=True)
        with contextlib.ExitStack() as on_failure, theirs[0], theirs[1], theirs[2]:
            for end in ours:
                on_failure.enter_context(end).setblocking(False)
            self._child = subprocess.Popen(
                plan.arguments,
                cwd=folder,
                env=plan.environment,
                stdin=theirs[0].fileno(),
                stdout=theirs[1].fileno(),
                stderr=theirs[2].fileno(),
                start_new_session=True,
            )
            on_failure.pop_all()
        self.is_cut = False
        self._timeout = plan.timeout
        self._deadline = time.monotonic() + plan.timeout
        self._has_exited = False
        self._failure = ""
        self._selector = selector
        self._unsent = memoryview(stdin)
        self._received = {end: bytearray() for end in ours[1:]}
        self._open = set(ours)
        selector.register(ours[0], selectors.EVENT_WRITE, self._send)
        for end in self._received:
            selector.register(end, selectors.EVENT_READ, self._receive)

    @property
    def is_silent(self) -> bool:
        return self._open.isdisjoint(self._received)

    def outcome(self) -> HookOutput | None:
        """None while it has not finished."""
        now, status = time.monotonic(), self._child.poll()
        if status is not None and not self._has_exited and not self._failure:
            self._has_exited, self._deadline = True, now + _LINGER
        if now < self._deadline and not self.is_cut and not (self.is_silent and status is not None):
            return None
        if self.is_cut:
            self._failure = f"it printed more than agentlint's limit of {MAX_BYTES >> 20} MiB"
        elif not self._has_exited and not self._failure:
            self._failure, self._deadline = f"it timed out after {self._timeout:g} s", now + _GRACE
            self._signal(signal.SIGTERM)
            return None
        if self._failure:
            self.kill()
        stdout, stderr = (data.decode(errors="replace") for data in self._received.values())
        return HookOutput(stdout, stderr, None if self._failure else status, self._failure)

    def kill(self) -> None:
        self._signal(signal.SIGKILL)
        self._child.wait()

    def close(self) -> None:
        for end in list(self._open):
            self._close(end)

    def _signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, number)

    def _send(self, end: socket.socket) -> None:
        try:
            self._unsent = self._unsent[end.send(self._unsent) :]
        except OSError:  # A hook need not read its input.
            self._unsent = self._unsent[:0]
        if not self._unsent:
            self._close(end)

    def _receive(self, end: socket.socket) -> None:
        data = end.recv(1 << 18)
        self._received[end] += data
        self.is_cut |= len(self._received[end]) > MAX_BYTES
        if not data:
            self._close(end)

    def _close(self, end: socket.socket) -> None:
        self._selector.unregister(end)
        self._open.remove(end)
        end.close()
