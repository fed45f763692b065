"""Reduces a conversation's requests to what a report says of it."""

import re

from conformance import Json
from conformance.inside.model import blocks_of, text_of, tools_of

DEFERRED = r"deferred tools are now available.*\n((?:[\w-]+(?:\n|$))+)"


def summarise(requests: list[Json], *, prompts: bool) -> Json | None:
    """None if the conversation never reached the model."""
    if not requests:
        return None
    first, last = requests[0], requests[-1]
    opening = "\n".join(text_of(message["content"]) for message in first["messages"])
    summary = {
        "model": first["model"],
        "effort": first.get("output_config", {}).get("effort"),
        "tools": tools_of(first),
        "deferred": [name for names in re.findall(DEFERRED, opening) for name in names.split()],
        "turns": len(requests),
        "results": [
            {"error": bool(block.get("is_error")), "text": text_of(block.get("content"))[:400]}
            for block in blocks_of(last, "tool_result")
        ],
    }
    if prompts:
        summary["system"] = text_of(first.get("system"))
        summary["messages"] = [text_of(message["content"]) for message in last["messages"]]
    return summary
