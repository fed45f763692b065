"""What differs between the programs: their settings, their way to spawn an agent, and their wire format."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from conformance import Json

HOME, LOGS = Path("/home/user"), Path("/tmp/logs")


class Call(NamedTuple):
    name: str
    arguments: Json


class Turn(NamedTuple):
    """One request to the model, whatever its wire format."""

    model: str
    tools: dict[str, Json]
    prompt: str
    results: list[str]
    settings: Json


def text_of(content: Any) -> str:
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content or [])


def write(path: Path, content: str | Json) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


class Program:
    """The wire format is Chat Completions unless a subclass overrides `read` and `answer`."""

    def conversation(self, message: str) -> list[str]:
        """The arguments that start one."""
        raise NotImplementedError

    def configure(self, address: str) -> dict[str, str]:
        """Writes the user's settings for a model at this address, and gives the variables that go with them."""
        raise NotImplementedError

    def spawn(self, name: str, prompt: str) -> Call:
        raise NotImplementedError

    def agents(self, turn: Turn) -> dict[str, str]:
        """The agents that the model is offered, with their descriptions."""
        raise NotImplementedError

    def runs_in_background(self, result: str) -> bool:
        """Whether this result of a spawn means that the subagent is still at work."""
        return False

    def read(self, path: str, request: Json) -> Turn:
        tools = {tool[tool["type"]]["name"]: tool[tool["type"]] for tool in request.get("tools", [])}
        prompt = "\n".join(text_of(each.get("content")) for each in request["messages"] if each["role"] != "tool")
        results = [text_of(each["content"]) for each in request["messages"] if each["role"] == "tool"]
        settings = {"effort": request.get("reasoning_effort"), "temperature": request.get("temperature")}
        return Turn(request["model"], tools, prompt, results, settings)

    def answer(self, turn: Turn, call: Call | None, identifier: str) -> list[Json]:
        """The events of a streamed reply that makes the call, or ends the conversation."""
        delta: Json = {"role": "assistant", "content": "done"}
        if call:
            function = {"name": call.name, "arguments": json.dumps(call.arguments)}
            calls = [{"index": 0, "id": identifier, "type": "function", "function": function}]
            delta = {"role": "assistant", "tool_calls": calls}
        choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        chunk = {"id": identifier, "object": "chat.completion.chunk", "created": 0, "model": turn.model}
        return [chunk | {"choices": [choice], "usage": usage}]
