"""A scripted stand-in for the model: it answers each conversation with its next tool call, then with "done"."""

import json
import re
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from conformance import Json

# A conversation is known by the word in its first message. Subagents after the first have a number after theirs.
MAIN, SUB = "PROBE_MAIN", "PROBE_SUB"


def text_of(content: str | list[Json] | None) -> str:
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content or [])


def blocks_of(request: Json, kind: str) -> list[Json]:
    contents = [message["content"] for message in request["messages"] if isinstance(message["content"], list)]
    return [block for content in contents for block in content if block["type"] == kind]


def tools_of(request: Json) -> list[str]:
    return [tool["name"] for tool in request.get("tools", [])]


class ScriptedModel(ThreadingHTTPServer):
    """Holds the calls that each conversation is to make, and the requests that it has sent."""

    def __init__(self, scripts: dict[str, list[Json]]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.scripts = scripts
        self.requests: defaultdict[str, list[Json]] = defaultdict(list)

    def answer(self, request: Json) -> list[Json]:
        """The events of a streamed reply."""
        word = re.search(rf"{SUB}\d*", text_of(request["messages"][0]["content"]))
        speaker = word[0] if word else MAIN
        self.requests[speaker].append(request)
        step, script = len(blocks_of(request, "tool_use")), self.scripts.get(speaker, [])
        block: Json = {"type": "text", "text": ""}
        delta, stop = {"type": "text_delta", "text": "done"}, "end_turn"
        if step < len(script):
            name = script[step]["name"]
            if name == "Agent" and "Task" in tools_of(request):  # Its name in old releases.
                name = "Task"
            block = {"type": "tool_use", "id": f"toolu_{speaker}_{step}", "name": name, "input": {}}
            delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(script[step]["input"])}, "tool_use"
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"type": "message", "role": "assistant", "model": request["model"], "content": [], "usage": usage}
        return [
            {"type": "message_start", "message": message | {"id": f"msg_{speaker}_{len(self.requests[speaker])}"}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if "count_tokens" in self.path or not request.get("stream"):
            kind, body = "application/json", '{"input_tokens": 1}'
        else:
            events = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in self.server.answer(request))
            kind, body = "text/event-stream", "".join(events)
        self.send_response(200)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are recorded, not logged."""
