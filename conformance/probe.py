"""Puts one question to Claude Code, on a copy of a folder, and makes sure that the harness worked."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from conformance import HarnessError, Json, question, sandbox

# It lies in the home directory, which is searched as a project is, so that the project stays as it was given.
CONTROL = "conformance-control"
CONTROL_FILE = {
    f".claude/agents/{CONTROL}.md": f"---\nname: {CONTROL}\ndescription: Control.\ntools: Read\n---\nStop.\n"
}


def ask(claude: Path, *arguments: str) -> Json:
    """The report on the folder that is the first argument. For `--cli` it is `stdout`, `stderr` and `exit`."""
    asked = question.parse(arguments)
    report = _run(claude, asked)
    if asked["cli"]:
        return report
    if "agents" in report:
        _take_control(report)
    else:
        # Claude Code may refuse to start, but that is an answer only if it starts on an empty folder.
        with tempfile.TemporaryDirectory() as empty:
            _take_control(_run(claude, question.parse([empty])))
    return report


def ask_about(claude: Path, files: Mapping[str, str], *arguments: str) -> Json:
    """The report on a project that holds these files."""
    with tempfile.TemporaryDirectory() as project:
        write(Path(project), files)
        return ask(claude, project, *arguments)


def tools_offered(run: Json) -> set[str]:
    """What a conversation in a report is sent or has deferred."""
    return {*run["tools"], *run["deferred"]} - {"DeferredToolPlaceholder"}


def listings(run: Json) -> tuple[str, str]:
    """The agent listing, less the control, and the skill listing of a conversation in a report with `--prompts`."""
    sent = "\n".join(run["messages"])
    agents = re.search(r"(?s)Available agent types.*?\n(- .*?\(Tools: [^\n]*\))\n(?!- )", sent)
    skills = re.search(
        r"(?s)skills are available for use with the Skill tool:\n\n(.*?)\n(?:\n|</system-reminder>)", sent
    )
    return re.sub(rf"\n- {CONTROL}: .*", "", agents[1]) if agents else "", skills[1] if skills else ""


def write(root: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def _run(claude: Path, asked: Json) -> Json:
    with tempfile.TemporaryDirectory() as scratch:
        project, home = Path(scratch, "project"), Path(scratch, "home")
        for given, copy in ((asked["folder"], project), (asked["home"] and Path(asked["folder"], asked["home"]), home)):
            if given is None:
                continue
            if not Path(given).is_dir():
                raise HarnessError(f"{given} is not a folder")
            shutil.copytree(given, copy, symlinks=True)
        write(home, CONTROL_FILE)
        return sandbox.run(claude, project, home, asked)


def _take_control(report: Json) -> None:
    if CONTROL not in report.get("agents", []):
        raise HarnessError(f"the control agent did not load, so this run proves nothing. {report['stderr']}".strip())
    report["agents"].remove(CONTROL)
