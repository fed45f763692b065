"""A scripted stand-in for the model, in whichever wire format the program speaks."""

import json
import re
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from conformance import Json
from conformance.hosts.inside.program import Call, Program, Turn
from conformance.inside.model import MAIN, SUB

_LONGEST_WAIT = 60


class ScriptedModel(ThreadingHTTPServer):
    """It answers each conversation with its next call, then with "done". Subagent N is called `PROBE_SUB_N`."""

    def __init__(self, program: Program, scripts: dict[str, list[Call]]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.program = program
        self.scripts = scripts
        self.turns: defaultdict[str, list[Turn]] = defaultdict(list)
        self._finished = {speaker: threading.Event() for speaker in scripts}

    def answer(self, path: str, body: str) -> list[Json]:
        turn = self.program.read(path, json.loads(body))
        speaker = MAIN if MAIN in body else "".join(re.findall(rf"{SUB}_\d+", body)[:1])
        self.turns[speaker].append(turn)
        step, script = len(turn.results), self.scripts.get(speaker, [])
        spawned = self._finished.get(f"{SUB}_{step - 1}")
        if speaker == MAIN and spawned and self.program.runs_in_background(turn.results[-1]):
            spawned.wait(_LONGEST_WAIT)
        call = script[step] if step < len(script) else None
        if not call and speaker in self._finished:
            self._finished[speaker].set()
        return self.program.answer(turn, call, f"call_{speaker}_{len(self.turns[speaker])}")


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        if not (json.loads(body).get("stream") or "alt=sse" in self.path):
            self.send_error(400)
            return
        events = self.server.answer(self.path, body)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"data: {json.dumps(event)}\n\n" for event in events).encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are recorded, not logged."""
