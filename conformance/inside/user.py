"""An MCP server that plays the user for `--permission-prompt-tool`, and refuses every prompt."""

import contextlib
import json
import sys
import time
from pathlib import Path

from conformance import Json

REFUSAL = "WOULD_ASK"
ENTRY: Json = {"command": "python3", "args": ["-m", "conformance.inside.user"], "env": {"PYTHONPATH": "/opt/harness"}}


def serve(pause: float) -> None:
    result = {
        "protocolVersion": "2024-11-05",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "user", "version": "1"},
        "tools": [{"name": "answer", "inputSchema": {"type": "object"}}],
        "content": [{"type": "text", "text": json.dumps({"behavior": "deny", "message": REFUSAL})}],
    }
    for request in map(json.loads, sys.stdin):
        if request.get("method") == "tools/call":
            # The prompt and the PermissionRequest hooks race, and a person is the slower.
            time.sleep(pause)
            while _hooks_are_running():
                time.sleep(pause)
            time.sleep(pause)
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


def _hooks_are_running() -> bool:
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if b"hooks/" in file.read_bytes():
                return True
    return False


if __name__ == "__main__":
    serve(0.1)
