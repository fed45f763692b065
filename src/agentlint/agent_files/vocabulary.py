"""The words that people bring from one host to another. Claude Code's names stand for the work that a tool does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.source import Span
from agentlint.spelling import fold
from agentlint.syntax.node import Node

_OTHER_NAMES = {
    "Bash": "sh shell terminal exec execute run command run_command run_shell_command run_in_terminal exec_command",
    "Edit": "replace patch apply_patch edit_file replace_in_file str_replace replace_string_in_file MultiEdit",
    "Write": "create create_file write_file",
    "Agent": "Task subagent invoke_agent spawn_agent",
    "WebFetch": "fetch web",
    "WebSearch": "google_web_search google_search",
    "Read": "view read_file NotebookRead",
    "Grep": "search grep_search search_file_content search_files",
    "Glob": "find find_files file_search LS list list_files list_dir list_directory",
    "TodoWrite": "todo write_todos TodoRead",
    "Skill": "activate_skill",
}
_WORK = {fold(name): work for work, others in _OTHER_NAMES.items() for name in (work, *others.split())}
POWERS = {"Bash": "run", "Edit": "write", "Write": "write", "Agent": "delegate", "Read": "read"}
CLAUDE_ALIASES = ("sonnet", "opus", "haiku", "fable", "opusplan")
CLAUDE_COLOURS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan")
CLAUDE_KEYS = ("disallowedTools", "permissionMode", "maxTurns", "mcpServers", "skills", "hooks", "memory", "effort")
READ_ONLY = (
    *((key, True) for key in ("readonly", "readOnly", "read_only")),
    ("permissionMode", "plan"),
    ("sandbox_mode", "read-only"),
)
"""The keys, with their values, that are written to keep an agent from changing files."""


def work_of(tool: str) -> str | None:
    """Claude Code's tool for what a name in any host suggests. A pattern after it is left out."""
    return _WORK.get(fold(tool.partition("(")[0]))


def is_claude_alias(model: str) -> bool:
    return model.lower().removesuffix("[1m]") in CLAUDE_ALIASES


class ListedTool(NamedTuple):
    name: str
    node: Node
    offset: int = 0
    """Where it starts in a string that holds several."""

    @property
    def span(self) -> Span:
        return self.node.span_of(self.name, self.offset)


def listed_tools(field: Node) -> Iterator[ListedTool]:
    """The items of a list, or the parts of a string between its commas."""
    for part in re.finditer(r"[^,\s](?:[^,(]|\([^()]*+\)|\()*+", field.text or ""):
        yield ListedTool(part[0].rstrip(), field, part.start())
    for item in field.items:
        if item.text is not None:
            yield ListedTool(item.text, item)
