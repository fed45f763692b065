"""What a decision is made from, and what it says."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from agentlint.claude import facts
from agentlint.claude.permissions.grammar import PermissionRule, parse, rejection
from agentlint.finding import code
from agentlint.paths import is_within
from agentlint.source import Span
from agentlint.syntax.node import Node

Effect = Literal["allow", "ask", "deny"]
EFFECTS: tuple[Effect, ...] = ("deny", "ask", "allow")
"""The strongest first."""


def mode_named(name: str) -> str:
    """`manual` is another name for `default`."""
    return "default" if name == "manual" else name


class PermissionEntry(NamedTuple):
    """A rule in its list."""

    rule: PermissionRule
    effect: Effect
    node: Node | None = None
    origin: str = ""  # The file or option that holds the list.
    root: str = ""  # What `/x` counts from, if not from the project.

    @property
    def span(self) -> Span | None:
        return self.node.span if self.node else None

    def __str__(self) -> str:
        return f"{self.effect} rule {code(self.rule.text)}"


def listed(effect: Effect, rules: Iterable[str | Node], origin: str = "", root: str = "") -> list[PermissionEntry]:
    """The rules of one list that Claude Code keeps."""
    entries = []
    for item in rules:
        text, node = (item, None) if isinstance(item, str) else (item.text, item)
        if text is not None and not rejection(rule := parse(text), effect):
            entries.append(PermissionEntry(rule, effect, node, origin, root))
    return entries


class PermissionState(NamedTuple):
    """The pooled rules of a session, and where it runs. Folders are written as in `agentlint/paths.py`."""

    entries: Sequence[PermissionEntry]
    project: str
    home: str = "/~"  # By default a folder that holds no project.
    mode: str = "default"
    directories: Sequence[str] = ()  # The working directories besides the project.
    blocks_reads: bool = False  # Outside the working directories.
    blocks_writes: bool = False
    follow_links: Callable[[str], str] = str

    def absolute(self, path: str, folder: str = "") -> str:
        if path == "~" or path.startswith("~/"):
            path = self.home + path[1:]
        is_absolute = re.match(r"/|[A-Za-z]:/", path)
        return posixpath.normpath(re.sub("^/+", "/", path if is_absolute else f"{folder or self.project}/{path}"))

    def is_inside(self, path: str) -> bool:
        """Whether an absolute path, and what it links to, lie in the working directories."""
        folders = [form for folder in (self.project, *self.directories) for form in (folder, self.follow_links(folder))]
        return all(any(is_within(form, folder) for folder in folders) for form in (path, self.follow_links(path)))


class Call(NamedTuple):
    """`argument` is the command, path, URL or name. For any other tool it is `parameter:value`, or empty."""

    tool: str
    argument: str = ""
    grants_tools: bool = False  # For a skill: whether it has `allowed-tools`.
    further: tuple[tuple[str, str], ...] = ()  # More fields of the tool's input, which deny and ask rules can name.

    @property
    def names_file(self) -> bool:
        return self.tool in facts.load("permissions")["path_tools"]

    @property
    def parameters(self) -> dict[str, str]:
        return dict(self.further) | self._in_argument

    @property
    def _in_argument(self) -> dict[str, str]:
        known = facts.load("permissions")
        if self.tool == "Skill":
            name, _, words = self.argument.partition(" ")
            return {"skill": name.removeprefix("/")} | ({"args": words} if words else {})
        if self.tool in ("Agent", "WebSearch"):
            return {known["parameters"][self.tool][0]: self.argument}
        pair = None if self.tool in known["main_parameter"] else PermissionRule("", self.tool, self.argument).parameter
        return dict([pair] if pair else [])


class Decision(NamedTuple):
    """`reason` is a clause. `beaten` holds the rules of weaker lists that match too."""

    effect: Effect
    reason: str
    entry: PermissionEntry | None = None
    beaten: Sequence[PermissionEntry] = ()
    is_firm: bool = False  # An ask that no mode or classifier lifts.
