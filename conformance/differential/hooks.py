"""Compares `trace --run` with Claude Code: which hooks start, what the model is told, and the decision."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from agentlint import paths
from agentlint.claude.session.start import start_session
from agentlint.claude.trace.follow import Course, Occasion
from agentlint.claude.trace.tool_use import ToolUse
from agentlint.hosts import HOSTS
from agentlint.project.files import DiskFiles
from agentlint.project.workspace import Workspace
from conformance import Json, probe, question
from conformance.differential import hook_sessions
from conformance.differential.hook_scripts import PROJECT
from conformance.differential.hook_sessions import AGENT, FOLDERS, SKILL, Case, GeneratedSession
from conformance.inside import mcp_server, user
from conformance.outcome import Outcome, compared

_WORD = r"MSG_\d+_[A-Z]+"
_WATCHES = {
    "SessionStart": 'echo "exit 0" >> "$CLAUDE_ENV_FILE"; mkdir /outside',  # An allowed command does not run.
    "PostToolUse": "echo made $(grep -o 'PROBE_MAIN_[0-9]*') >> /tmp/marks",
    "PostToolUseFailure": "echo made $(grep -o 'PROBE_MAIN_[0-9]*') >> /tmp/marks",
    "PostToolBatch": "cat >> /tmp/marks",  # It holds the whole of each result.
}


class Observation(NamedTuple):
    decisions: list[str | None]
    """One a case. None where an event has none to compare."""
    starts: list[str]
    told: set[str]


def compare(claude: Path, random: Random, count: int) -> Iterator[Outcome]:
    made = hook_sessions.session(random, count)
    theirs, ours = _ask_claude(claude, made), _ask_agentlint(made)
    for index, case in enumerate(made.cases):
        about = "".join(f"\n  {hook.event} {json.dumps(hook.options)}: {hook.script!r}" for hook in case.hooks)
        for hook in case.hooks:
            views = (
                (
                    seen.decisions[index],
                    seen.starts.count(str(hook.number)),
                    sorted(word for word in seen.told if word.startswith(f"MSG_{hook.number}_")),
                )
                for seen in (ours, theirs)
            )
            yield compared(f"hook {hook.number} on {case.tool} {case.input} in `{made.mode}`{about}", *views)


def _files(made: GeneratedSession, environment: Json) -> dict[str, str]:
    hooks: dict[str, list[Json]] = {}
    files = {f"{folder}/beside.txt": "text" for folder in FOLDERS} | {"src/first.txt": "text"}
    for case in made.cases:
        files |= {path.removeprefix(f"{PROJECT}/"): "text" for path in case.files if path.startswith(PROJECT)}
        for hook in case.hooks:
            hooks.setdefault(hook.event, []).append({"matcher": case.tool, "hooks": [hook.options]})
            files[hook.path] = hook.script
    settings = {"permissions": made.rules, "hooks": hooks, "env": environment}
    for name, path in ((AGENT, f"agents/{AGENT}.md"), (SKILL, f"skills/{SKILL}/SKILL.md")):
        files[f".claude/{path}"] = f"---\nname: {name}\ndescription: Stand-in.\n---\nSay done.\n"
    return files | {".claude/settings.json": json.dumps(settings)}


def _placed(given: Json, project: str) -> Json:
    placed: Json = json.loads(json.dumps(given).replace(PROJECT, project))
    return placed


def _ask_agentlint(made: GeneratedSession) -> Observation:
    with TemporaryDirectory() as scratch:
        project, marks = paths.absolute(f"{scratch}/project"), Path(scratch, "marks")
        probe.write(Path(project), _files(made, {"STATE": scratch}))
        marks.touch()
        session = start_session(Workspace(HOSTS, DiskFiles()), project, with_user=False)
        decisions: list[str | None] = []
        told: list[str] = []
        for case in made.cases:
            given = _placed(case.input, project)
            call = ToolUse(case.tool, given).call if case.tool else None
            trace = Course(session, Occasion(case.event, call, given, made.mode)).follow(runs=True)
            decisions.append(trace.conclusion.decision if case.event in ("PreToolUse", "Stop") else None)
            told += trace.record.told
        return Observation(decisions, marks.read_text().splitlines(), set(re.findall(_WORD, "\n".join(told))))


def _ask_claude(claude: Path, made: GeneratedSession) -> Observation:
    watches = {event: [{"hooks": [{"type": "command", "command": line}]}] for event, line in _WATCHES.items()}
    settings = {"hooks": watches, "skipWebFetchPreflight": True, "useAutoModeDuringPlan": False}
    servers = {"user": user.ENTRY, "notes": mcp_server.entry("search")}
    calls = [case for case in made.cases if case.tool]
    report = probe.ask_about(
        claude,
        _files(made, {}),
        *(question.call(case.tool, _placed(case.input, "/project")) for case in calls),
        *("--prompts", f"--mode={made.mode}", f"--flag=--settings={json.dumps(settings)}"),
        f"--flag=--mcp-config={json.dumps({'mcpServers': servers})}",
        "--flag=--permission-prompt-tool=mcp__user__answer",
    )
    main, marks = report["main"], report["marks"]
    batches = [json.loads(mark)["tool_calls"] for mark in marks if mark.startswith("{")]
    heard = [*main["messages"], json.dumps([batch[0]["tool_response"] for batch in batches[: len(main["results"])]])]
    decisions = [_decision(case, calls, report) for case in made.cases]
    return Observation(decisions, marks, set(re.findall(_WORD, "\n".join(heard))))


def _decision(case: Case, calls: list[Case], report: Json) -> str | None:
    if case.event == "Stop":
        return "deny" if report["main"]["turns"] > len(calls) + 1 else "allow"
    if case.event != "PreToolUse":
        return None
    index = calls.index(case)
    result = "".join(one["text"] for one in report["main"]["results"][index : index + 1])  # None if the turn ended.
    # The Agent tool is started, and then itself finds the rule that denies the agent.
    if f"made PROBE_MAIN_{index}" in report["marks"] and "denied by permission rule" not in result:
        return "allow"
    return "ask" if user.REFUSAL in result else "deny"
