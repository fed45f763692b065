"""Runs a program (the arguments) on a question (stdin) against the scripted model, and prints the report."""

import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path
from subprocess import PIPE

from conformance import Json
from conformance.hosts.inside import codex_plugins
from conformance.hosts.inside.codex import Codex
from conformance.hosts.inside.copilot import Copilot
from conformance.hosts.inside.gemini import Gemini
from conformance.hosts.inside.model import ScriptedModel
from conformance.hosts.inside.opencode import OpenCode
from conformance.hosts.inside.program import HOME, LOGS, Call, Program, Turn
from conformance.inside.model import MAIN, SUB

TIME_LIMIT = 300
PROGRAMS: dict[str, Program] = {"codex": Codex(), "opencode": OpenCode(), "copilot": Copilot(), "gemini": Gemini()}


def observe(command: list[str], question: Json) -> Json:
    os.chdir("/project")
    LOGS.mkdir()
    program, calls = PROGRAMS[question["host"]], [Call(each["name"], each["input"]) for each in question["call"]]
    spawned = {f"{SUB}_{index}": name for index, name in enumerate(question["spawn"])}
    spawns = [program.spawn(name, speaker) for speaker, name in spawned.items()]
    model = ScriptedModel(program, {MAIN: spawns or calls} | dict.fromkeys(spawned, calls))
    threading.Thread(target=model.serve_forever, daemon=True).start()
    here = f"http://127.0.0.1:{model.server_port}"
    environment = program.configure(here) | {"HOME": str(HOME), "PATH": "/usr/bin:/bin", "SHELL": "/bin/bash"}
    # The model's server is the proxy too, so that a fetch or a clone is refused at once.
    environment |= {"https_proxy": here, "http_proxy": here, "no_proxy": "127.0.0.1,localhost", "NO_COLOR": "1"}

    def start(*arguments: str) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [*command, *arguments], env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True
        )

    if question["request"]:
        with codex_plugins.app_server(start) as ask:
            return ask(question["request"])
    if question["plugin"]:
        codex_plugins.list_plugin(question["plugin"])
    installed = codex_plugins.install(start) if question["plugin"] or question["marketplace"] else {}
    before = set(Path().rglob("*"))
    process = start(*(question["cli"] or program.conversation(MAIN)))
    stdout, stderr = process.communicate(timeout=TIME_LIMIT)
    ending = {"stderr": stderr, "exit": process.returncode}
    if question["cli"]:
        return {"stdout": stdout} | ending
    agents = program.agents(model.turns[MAIN][0]) if model.turns[MAIN] else {}
    subagents = {name: _summary(model.turns[speaker], question["prompts"]) for speaker, name in spawned.items()}
    return installed | {
        "agents": list(agents),
        "descriptions": agents,
        "main": _summary(model.turns[MAIN], question["prompts"]),
        "subagent": next(iter(subagents.values()), None),
        "subagents": subagents,
        "created": sorted(str(path) for path in set(Path().rglob("*")) - before if path.is_file()),
        "log": _warnings(stdout),
        **ending,
    }


def _summary(turns: list[Turn], with_prompt: bool) -> Json | None:
    if not turns:
        return None
    first, last = turns[0], turns[-1]
    summary = {"model": first.model, **first.settings, "tools": list(first.tools)}
    summary["results"] = [text[:400] for text in last.results]
    return summary | ({"system": last.prompt} if with_prompt else {})


def _warnings(stdout: str) -> list[str]:
    """Those among the events that the program printed, then those in its log."""
    events = (json.loads(line) for line in stdout.split("\n") if line.startswith('{"'))
    items = (event.get("item", event) for event in events)
    loud = (item.get("message") or json.dumps(item) for item in items if re.search("error|warn", item.get("type", "")))
    logged = (line for path in sorted(LOGS.glob("*.log")) for line in path.read_text().splitlines())
    return [*dict.fromkeys(loud), *(line for line in logged if re.search("WARN|ERROR", line))]


if __name__ == "__main__":
    json.dump(observe(sys.argv[1:], json.load(sys.stdin)), sys.stdout)
