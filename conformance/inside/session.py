"""Runs Claude Code (the arguments) on a question (stdin) against the scripted model, and prints the report."""

import json
import subprocess
import sys
import threading
from pathlib import Path

from conformance import Json
from conformance.inside.model import MAIN, SUB, ScriptedModel
from conformance.inside.summary import summarise

TIME_LIMIT = 300
LOG, MARKS, STDOUT, STDERR = (Path("/tmp", name) for name in ("debug", "marks", "stdout", "stderr"))
START_KEYS = ("claude_code_version", "permissionMode", "agents", "skills", "slash_commands", "mcp_servers", "plugins")


def observe(claude: list[str], question: Json) -> Json:
    speakers = [f"{SUB}{index or ''}" for index in range(len(question["spawn"]) or 1)]
    spawns = [_spawn(agent, speaker) for agent, speaker in zip(question["spawn"], speakers, strict=False)]
    calls: list[Json] = question["call"]
    model = ScriptedModel({MAIN: spawns or calls} | dict.fromkeys(speakers, calls))
    threading.Thread(target=model.serve_forever, daemon=True).start()
    status = _run(claude + (question["cli"] or _arguments(question)), model.server_port)
    ending = {"stderr": _text(STDERR), "exit": status}
    if question["cli"]:
        return {"stdout": _text(STDOUT)} | ending
    events = (json.loads(line) for line in _text(STDOUT).split("\n") if line.startswith("{"))
    start: Json = next((event for event in events if event.get("subtype") == "init"), {})
    main, *subagents = (summarise(model.requests[name], prompts=question["prompts"]) for name in (MAIN, *speakers))
    log = [line for line in _text(LOG).splitlines() if question["debug"] or "[WARN]" in line or "[ERROR]" in line]
    return {
        **{key: value for key, value in start.items() if key in START_KEYS or key.endswith(("_errors", "_warnings"))},
        "main": main,
        "subagent": subagents[0],
        **({"subagents": subagents} if len(subagents) > 1 else {}),
        "marks": _text(MARKS).splitlines(),
        "log": [line.partition(" ")[2] for line in log],
        **ending,
    }


def _spawn(agent: str, prompt: str) -> Json:
    given = {"subagent_type": agent, "description": "probe", "prompt": prompt, "run_in_background": False}
    return {"name": "Agent", "input": given}


def _arguments(question: Json) -> list[str]:
    arguments = ["-p", question["prompt"], "--output-format=stream-json", "--verbose", "--debug"]
    arguments += [f"--plugin-dir={plugin}" for plugin in question["plugin"]] + question["flag"]
    if mode := question["mode"]:
        # The two are one mode, and old releases know only `default`.
        arguments.append(f"--permission-mode={'default' if mode == 'manual' else mode}")
    if question["no_exec"]:
        arguments += ["--strict-mcp-config", '--settings={"disableAllHooks": true}']
    return arguments


def _run(command: list[str], port: int) -> int:
    trusted = {"hasCompletedOnboarding": True, "projects": {"/project": {"hasTrustDialogAccepted": True}}}
    state = Path("/home/user/.claude.json")
    state.write_text(json.dumps(trusted | json.loads(_text(state) or "{}")))
    here = f"http://127.0.0.1:{port}"
    environment = {
        "HOME": "/home/user",
        "PATH": "/usr/bin:/bin",
        "SHELL": "/bin/bash",
        "ANTHROPIC_API_KEY": "placeholder",
        "ANTHROPIC_BASE_URL": here,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        # The model's server is the proxy too, so that a fetch or a clone is refused at once.
        "https_proxy": here,
        "http_proxy": here,
        "no_proxy": "127.0.0.1,localhost",
        "GIT_SSH_COMMAND": "false",
        "CLAUDE_CODE_DEBUG_LOGS_DIR": str(LOG),
    }
    # Files, because Claude Code can exit before it has written a long output to a pipe.
    with STDOUT.open("wb") as stdout, STDERR.open("wb") as stderr:
        process = subprocess.Popen(
            command, cwd="/project", env=environment, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
    try:
        return process.wait(TIME_LIMIT)
    except subprocess.TimeoutExpired:
        sys.exit(f"Claude Code was still running after {TIME_LIMIT} seconds")


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


if __name__ == "__main__":
    json.dump(observe(sys.argv[1:], json.load(sys.stdin)), sys.stdout)
