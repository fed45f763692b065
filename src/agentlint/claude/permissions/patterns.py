"""How a rule's name and content are compared with a tool, a command, a host and a skill."""

import re
from collections.abc import Sequence

from agentlint.claude.permissions.grammar import PermissionRule


def matches_stars(pieces: Sequence[str], text: str) -> bool:
    """Whether the text is these pieces in order with anything between them. It never backtracks."""
    if len(pieces) == 1:
        return text == pieces[0]
    position, end = len(pieces[0]), len(text) - len(pieces[-1])
    if position > end or not text.startswith(pieces[0]) or not text.endswith(pieces[-1]):
        return False
    for piece in pieces[1:-1]:
        position = text.find(piece, position, end)
        if position < 0:
            return False
        position += len(piece)
    return True


def names_tool(rule: PermissionRule, tool: str) -> bool:
    if rule.name.startswith("mcp__") and rule.name.count("__") == 1 and "*" not in rule.name:
        return tool.startswith(f"{rule.name}__")
    return matches_stars(rule.tool.split("*"), tool)


def _squeeze(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text) if "  " in text or "\t" in text else text


class CommandPattern:
    """The content of a Bash rule: an exact command, a prefix that ends in `:*`, or text with wildcards."""

    def __init__(self, pattern: str) -> None:
        self.literal: str | None = None  # The one whole command line that it spells out.
        self.forms: list[list[str]] = []  # Each is the pieces between wildcards.
        if pattern.endswith(":*"):
            self.literal = _squeeze(pattern[:-2])
            self.forms = [[self.literal], [f"{self.literal} ", ""]]
        elif len(pieces := re.split(r"(?<!\\)\*", _squeeze(pattern.strip()))) > 1:
            self.forms = [[piece.replace("\\*", "*") for piece in pieces]]
            if len(pieces) == 2 and pieces[0].endswith(" ") and not pieces[1]:
                self.forms.append([pieces[0][:-1]])
        else:
            self.literal = pattern

    @property
    def is_exact(self) -> bool:
        return not self.forms

    @property
    def takes_more(self) -> bool:
        """Whether it ends in a wildcard, and so covers any further arguments."""
        return any(len(form) > 1 and not form[-1] for form in self.forms)

    def matches(self, command: str) -> bool:
        if self.is_exact:
            return command == self.literal
        command = _squeeze(command)
        return any(matches_stars(form, command) for form in self.forms)


def matches_host(pattern: str, host: str) -> bool:
    if not pattern.startswith("domain:"):
        return False
    wanted = pattern.removeprefix("domain:").lower().rstrip(".").split(".")
    labels = host.lower().rstrip(".").split(".")
    if wanted[0] == "*" and len(labels) > len(wanted):
        labels = labels[-len(wanted) :]
    pairs = zip(wanted, labels, strict=False)
    return len(wanted) == len(labels) and all(matches_stars(want.split("*"), label) for want, label in pairs)


def matches_skill(pattern: str, name: str) -> bool:
    pattern = pattern.removeprefix("/")
    return name.startswith(pattern[:-2]) if pattern.endswith((" *", ":*")) else name == pattern
