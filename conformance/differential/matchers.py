"""Compares matchers: each guards a hook that leaves a mark, and a session calls several tools."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

from agentlint.claude.hooks.matcher import Matcher
from agentlint.claude.tools import ALIASES
from conformance import Json, probe, question
from conformance.inside import mcp_server
from conformance.outcome import Outcome, compared

CALLS: dict[str, Json] = {
    "Bash": {"command": "true"},
    "Read": {"file_path": "/project/.mcp.json"},
    "Edit": {"file_path": "/project/new", "old_string": "", "new_string": "text"},
    "Write": {"file_path": "/project/new", "content": "text"},
    "WebFetch": {"url": "https://example.com", "prompt": "Summarise."},
    "Agent": {"subagent_type": probe.CONTROL, "description": "probe", "prompt": "Stop."},
    "mcp__notes__search": {},
    "mcp__my-db__get_row": {},
}
SERVERS = {"notes": mcp_server.entry("search"), "my-db": mcp_server.entry("get_row")}
NAMES = [*CALLS, "Task", "MultiEdit", "bash", "Web", "mcp__notes", "mcp__my-db", "mcp__", "search", "all", "Ed", ""]
FORMS = [
    *("^{}$", "^{}", "{}$", "{}.*", ".*{}", "{}*", "*{}", "{}+", "{}?", "{}__*", "{}__.*", "({})", "(?:{})", "[{}]"),
    *("{}(*)", "{}(git *)", "{}(.*)", "{}:*", "{}(*.py)", "/{}/", "!{}", "^(?!{}).*", "(?<!x){}", "(?i){}", "(?i:{})"),
    *("(?<t>{})", "(?P<t>{})", "\\b{}\\b", "\\A{}\\Z", "{}\\w*", "{}{{1}}", "{}{{", "{}{{2,1}}", "({}", "{})", "{}]"),
    *(" {} ", '"{}"', "{}\\", "\\{}", "{}\\p{{L}}*", "{}++", "{}\t", "{}é", "*", ".*", ".", "**", " ", "[a-", "[^]"),
]
JOINS = ["|", "|", "|", ",", ", ", " | ", " ", "||", ";"]


def compare(claude: Path, random: Random, count: int) -> Iterator[Outcome]:
    matchers = [_matcher(random) for _ in range(count)]
    groups = [{"matcher": text, "hooks": [_hook(f"echo {index} >> /tmp/marks")]} for index, text in enumerate(matchers)]
    files = {
        ".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [*groups, {"hooks": [_hook("exit 2")]}]}}),
        ".mcp.json": json.dumps({"mcpServers": SERVERS}),
    }
    # The last hook blocks every call. A session for each tool keeps their marks apart.
    marks = {tool: probe.ask_about(claude, files, question.call(tool, given))["marks"] for tool, given in CALLS.items()}
    for index, text in enumerate(matchers):
        # Of a pattern that is too costly to try, agentlint claims nothing.
        claims = {tool: claim for tool in CALLS if (claim := _matches(Matcher(text), tool)) is not None}
        ours = [tool for tool, claim in claims.items() if claim]
        yield compared(f"matcher {text!r}", ours, [tool for tool in claims if str(index) in marks[tool]])


def _matches(matcher: Matcher, tool: str) -> bool | None:
    answers = [matcher.matches(name) for name in (tool, *(old for old, new in ALIASES.items() if new == tool))]
    return None if None in answers else any(answers)


def _hook(command: str) -> Json:
    return {"type": "command", "command": command}


def _matcher(random: Random) -> str:
    def spelled(text: str, chance: float) -> str:
        return random.choice(FORMS).format(text) if random.random() < chance else text

    names = [spelled(name, 0.35) for name in random.choices(NAMES, k=random.choice([1, 1, 2, 2, 3]))]
    return spelled(random.choice(JOINS).join(names), 0.2)
