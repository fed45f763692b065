"""A stand-in MCP server on stdio. Its arguments are the names of its tools, which do nothing."""

import json
import sys

from conformance import Json


def entry(*tools: str) -> Json:
    """What starts this server in the sandbox, as an entry of `mcpServers`."""
    return {"command": "python3", "args": ["-m", __name__, *tools], "env": {"PYTHONPATH": "/opt/harness"}}


def serve(tools: list[str]) -> None:
    # One result answers `initialize`, `tools/list` and `tools/call` alike.
    result = {
        "protocolVersion": "2024-11-05",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "stand-in", "version": "1"},
        "tools": [{"name": tool, "inputSchema": {"type": "object"}} for tool in tools],
        "content": [],
    }
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1:])
