"""Definitions outside any `.claude/` or plugin. Their place only suggests what they are, so their text must agree."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from agentlint import schemas
from agentlint.claude import facts
from agentlint.project.document import Document, Kind
from agentlint.project.scope import Scope, is_readme

_HEADER = re.compile(r"\s*---[ \t]*\r?\n")
_HEADER_SEARCHED = 70_000
_LAYOUT = facts.load("layout")
_TRANSLATIONS = tuple(f"/{name}" for name in _LAYOUT["translations"])
_NOT_AGENT_FILES = tuple(_LAYOUT["not_agent_files"])


class Spot(NamedTuple):
    """What the names of the folders above say of a Markdown file."""

    folder_kind: str | None = None
    """The nearest of `agents`, `commands` and the folders that hold other things with a name and a description."""
    is_closed: bool = False
    """Within a `.claude/` or a plugin, where only what loads counts."""
    is_foreign: bool = False
    """Within another tool's folder, or a translation."""

    def enter(self, folder: str, has_skill: bool) -> "Spot":
        parent, _, name = folder.rpartition("/")
        if name in _LAYOUT["other_tools"] or (parent.endswith(_TRANSLATIONS) and _is_locale(name)):
            return self._replace(is_foreign=True)
        if name == ".claude":
            return self._replace(is_closed=True)
        if has_skill or self.folder_kind == "skill":
            return Spot("skill", self.is_closed, self.is_foreign)
        if name in ("agents", "commands") or (not self.folder_kind and name in _LAYOUT["not_agents"]):
            return self._replace(folder_kind=name)
        return self


def _is_locale(name: str) -> bool:
    return bool(re.fullmatch(r"[a-z]{2}([-_][A-Za-z]{2,4})?", name))


class Guess(Document):
    """A file that counts only if it has the shape of its kind."""

    @cached_property
    def counts(self) -> bool:
        text = self.source.text
        if self.kind is Kind.AGENTS_JSON:
            return _is_agent_map(self.root.value) if self.root else '"prompt"' in text and '"description"' in text
        if not (opener := _HEADER.match(text)):
            return False
        end = text.find("\n---", opener.end() - 1, _HEADER_SEARCHED)
        header = text[opener.end() - 1 : _HEADER_SEARCHED if end < 0 else end]
        if "\n{%" in header or ": {{" in header:  # A template, which another tool fills in.
            return False
        return self.kind is Kind.COMMAND or ("\nname:" in header and "\ndescription:" in header)


def _is_agent_map(data: Any) -> bool:
    """Whether the JSON is meant for `--agents`, perhaps as a list or inside a wrapper. Other tools use the name too."""
    if isinstance(data, dict) and list(data) == ["agents"]:
        data = data["agents"]
    definitions = list(data.values()) if isinstance(data, dict) else data if isinstance(data, list) else []
    fields = {"name", *schemas.load("agents-json#/$defs/agent")["properties"]}
    return (
        bool(definitions)
        and all(
            isinstance(keys, dict) and keys.keys() & {"prompt", "description"} and len(keys.keys() - fields) <= 1
            for keys in definitions
        )
        and (isinstance(data, dict) or all("prompt" in keys for keys in definitions))
    )


def is_documentation(name: str) -> bool:
    return is_readme(name) or name.endswith(_NOT_AGENT_FILES)


def guess(path: str, name: str, spot: Spot, scope: Scope, *, is_bare: bool, is_named: bool) -> Document | None:
    """`is_bare`: no project or manifest lies above. `is_named`: the user named the file, or its `agents/` folder."""
    if spot.is_foreign:
        return None
    if name == "agents.json":
        return Guess(Kind.AGENTS_JSON, path, scope)
    if spot.is_closed and not is_named:
        return None
    if name == "SKILL.md":
        return Document(Kind.SKILL, path, scope, path.rsplit("/", 2)[0])
    if spot.folder_kind == "commands":
        return (Document if is_named else Guess)(Kind.COMMAND, path, scope)
    is_agent_place = spot.folder_kind == "agents" or (spot.folder_kind is None and (is_bare or is_named))
    if not is_agent_place or is_documentation(name):
        return None
    return (Document if is_named else Guess)(Kind.AGENT, path, scope)
