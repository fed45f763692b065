"""Compares decisions: one session has one mode and one set of rules, and makes many calls."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from agentlint.claude.permissions import EFFECTS, Call, PermissionState, listed
from agentlint.claude.permissions.procedure import decide
from conformance import Json, probe, question
from conformance.differential import calls
from conformance.inside import mcp_server
from conformance.inside.model import SUB
from conformance.outcome import Outcome, compared

# A hook answers every prompt with a refusal in its own words, which tells an ask from a deny.
ANSWER = {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny", "message": "WOULD_ASK"}}
HOOK = {"type": "command", "command": "echo", "args": [json.dumps({"hookSpecificOutput": ANSWER})]}
SETTINGS = {
    "hooks": {"PermissionRequest": [{"hooks": [HOOK]}]},
    "skipWebFetchPreflight": True,
    "useAutoModeDuringPlan": False,  # The classifier needs a real model.
}
INERT = {"env": {"CLAUDE_CODE_SHELL_PREFIX": "/usr/bin/true"}}  # An allowed command does not run.
# What the text of a failed call says of the decision. An allowed fetch gets as far as the sandbox's proxy.
SIGNS = {"ask": "WOULD_ASK", "deny": "denied|deny rule|blocked by|No such tool", "allow": "proxy refused"}
# Until a session has run one command, every `for` loop asks.
WARM_UP = Call("Bash", "true")
HOME, PROJECT = "/home/user", "/project"


def compare(claude: Path, random: Random, count: int) -> Iterator[Outcome]:
    mode, rules, made = calls.session(random, count)
    entries = [entry for effect in EFFECTS for entry in listed(effect, rules[effect])]
    policy = PermissionState(entries, PROJECT, HOME, mode)
    files = {f"{PROJECT}/.claude/settings.json": json.dumps({"permissions": rules})} | _surroundings()
    for call in made:
        if call.tool in calls.FILE_TOOLS:  # A file to read exists, and one to write is new, in a folder that exists.
            files[policy.absolute(call.argument) + ("" if call.tool == "Read" else ".beside")] = "text"
    arguments = [question.call(call.tool, _input(call, policy)) for call in (WARM_UP, *made)]
    settings = SETTINGS | INERT if any(call.tool == "Bash" for call in made) else SETTINGS
    with TemporaryDirectory() as root:
        probe.write(Path(root), {path[1:]: text for path, text in files.items()})
        Path(root + HOME).mkdir(parents=True, exist_ok=True)
        arguments += [f"--home={root}{HOME}", f"--mode={mode}", f"--flag=--settings={json.dumps(settings)}"]
        results = probe.ask(claude, root + PROJECT, *arguments)["main"]["results"]
    for call, result in zip(made, results[1:], strict=True):
        name = f"{call.tool}({call.argument!r}) in `{mode}` with {json.dumps(rules)}"
        yield compared(name, decide(call, policy).effect, _decision(result))


def _surroundings() -> dict[str, str]:
    """The servers, agents and skills that the calls name."""
    servers = {name: mcp_server.entry(*tools) for name, tools in calls.SERVERS.items()}
    files = {f"{PROJECT}/.mcp.json": json.dumps({"mcpServers": servers})}
    for name in calls.NAMES:
        text = f"---\nname: {name}\ndescription: Stand-in.\n---\nSay done.\n"
        files |= {f"{PROJECT}/.claude/{path}": text for path in (f"agents/{name}.md", f"skills/{name}/SKILL.md")}
    return files


def _input(call: Call, policy: PermissionState) -> Json:
    path = {"file_path": policy.absolute(call.argument)}
    inputs: dict[str, Json] = {
        "Bash": {"command": call.argument},
        "Read": path,
        "Edit": path | {"old_string": "", "new_string": "text"},
        "Write": path | {"content": "text"},
        "WebFetch": {"url": call.argument, "prompt": "Summarise."},
        "Agent": {
            "subagent_type": call.argument,
            "description": "probe",
            "prompt": f"{SUB}1",
            "run_in_background": False,
        },
    }
    return inputs.get(call.tool, dict(call.parameters))


def _decision(result: Json) -> str:
    text: str = result["text"]
    return (
        next((effect for effect, sign in SIGNS.items() if re.search(sign, text)), text) if result["error"] else "allow"
    )
