"""The list of skills, commands and workflows that the model is sent, and how it is fitted to its budget."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from agentlint.claude import facts, kinds
from agentlint.claude.instructions.file import length
from agentlint.claude.instructions.limits import Limits
from agentlint.claude.instructions.workflows import meta_of
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.plugins import plugin
from agentlint.claude.session.session import Session
from agentlint.claude.skills.skill import Skill
from agentlint.output.terminal import width_of
from agentlint.project.document import Document
from agentlint.project.scope import Scope

_BLANKED = "[\x00-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2064\u2066-\u2069\ufeff]+"
_LONGEST_STAND_IN = 100
_PUNCTUATION_FIRST = {ord(mark): rank for rank, mark in enumerate(" _-:.")}
_GROUPS = ("managed", "user", "project", "command", "plugin workflow", "workflow", "plugin command", "plugin")


class SkillEntry(NamedTuple):
    """`- LABEL: TEXT`, or `- LABEL` without its text."""

    name: str
    label: str
    text: str
    document: Document | None
    """None for a built-in one, whose text is a stand-in of its size."""
    is_firm: bool = False
    """Whether it keeps its text whatever the budget."""

    @property
    def line(self) -> str:
        return f"- {self.label}: {self.text}" if self.text else f"- {self.label}"


class SkillListing:
    def __init__(self, session: Session, limits: Limits) -> None:
        self.budget = limits.skill_budget
        self._session = session
        self._longest = limits.longest_description
        overrides = reversed(session.settings.values("skillOverrides"))
        self._overrides = {entry.key: entry.text for each in overrides for entry in each.entries}

    @cached_property
    def wanted(self) -> list[SkillEntry]:
        """In order, before the budget is applied."""
        own = sorted(self._own(), key=lambda pair: (_GROUPS.index(pair[0]), _sort_key(*pair)))
        taken = {entry.name for _, entry in own}
        entries = [*(entry for _, entry in own), *(entry for entry in self._built_in() if entry.name not in taken)]
        return [each for entry in entries if (each := self._overridden(entry))]

    @cached_property
    def wanted_width(self) -> int:
        return sum(_width(entry.line) + 1 for entry in self.wanted) - 1

    @cached_property
    def entries(self) -> list[SkillEntry]:
        """As they are sent. Every name stays, and each text in turn stays if it still fits."""
        # No text is wider than its UTF-8 is long, and measuring widths needs a large table.
        most = sum(len(entry.line.encode(errors="replace")) + 1 for entry in self.wanted) - 1
        if most <= self.budget or self.wanted_width <= self.budget:
            return self.wanted
        fitted = [entry if entry.is_firm else entry._replace(text="") for entry in self.wanted]
        room = self.budget - sum(_width(entry.line) + 1 for entry in fitted) + 1
        for index, entry in enumerate(self.wanted):
            if (cost := _width(entry.line) - _width(fitted[index].line)) <= room:
                fitted[index], room = entry, room - cost
        return fitted

    @cached_property
    def cut(self) -> list[SkillEntry]:
        """Those that the budget leaves with their name alone."""
        return [wanted for wanted, sent in zip(self.wanted, self.entries, strict=True) if wanted.text != sent.text]

    @property
    def characters(self) -> int:
        return length("\n".join(entry.line for entry in self.entries))

    def _own(self) -> Iterator[tuple[str, SkillEntry]]:
        """Each with its group."""
        for offer in self._session.skill_offers:
            # The skill is listed in place of an unlisted command, even where a call then runs the command.
            skill = (offer.thing.namesake if why_unlisted(offer.thing) else None) or offer.thing
            if not (offer.absence or offer.thing.absence or why_unlisted(skill)):
                group = offer.layer
                if skill.is_command:
                    group = "plugin command" if skill.plugin else "command"
                yield group, self.entry_of(skill)
        for scope in self._session.scopes:
            if not (isinstance(scope, Plugin) and plugin.refusal(scope)):
                yield from self._workflows(scope)

    def _workflows(self, scope: Scope) -> Iterator[tuple[str, SkillEntry]]:
        """A project's text is sent as it is written."""
        for document in scope.of(kinds.WORKFLOW):
            meta = meta_of(document)
            if meta.fault:
                continue
            if isinstance(scope, Plugin):
                name = f"{scope.name}:{meta.name}"
                yield "plugin workflow", SkillEntry(name, name, self._tidy(meta.description), document)
            else:
                yield "workflow", SkillEntry(meta.name, meta.name, self._shortened(meta.description), document)

    def entry_of(self, skill: Skill) -> SkillEntry:
        text = skill.declared_description or skill.description
        if not _has_description(skill):
            text = f"{_stand_in(skill)} - {text}" if text else _stand_in(skill)
        alias = skill.alias
        if skill.plugin and alias and not alias.startswith(f"{skill.plugin.name}:"):
            alias = f"{skill.id.rpartition(':')[0]}:{alias}"
        label = f"{skill.id} ({alias})" if alias and alias != skill.id else skill.id
        return SkillEntry(skill.id, label, self._tidy(text), skill.document)

    def _built_in(self) -> Iterator[SkillEntry]:
        is_disabled = self._session.settings.is_on("disableBundledSkills")
        for name, row in facts.load("instructions")["listed_skills"].items():
            if not is_disabled or row.get("survives_disabling"):
                text = "\n" * row.get("breaks", 0) + "x" * row["width"]
                yield SkillEntry(name, name, self._shortened(text), None, row.get("firm", False))

    def _overridden(self, entry: SkillEntry) -> SkillEntry | None:
        is_plugins = entry.document and entry.document.scope.is_plugin
        override = None if is_plugins else self._overrides.get(entry.name)
        if override in ("off", "user-invocable-only"):
            return None
        return entry._replace(text="") if override == "name-only" else entry

    def _tidy(self, text: str) -> str:
        plain = text if text.isprintable() else re.sub(_BLANKED, " ", text)
        return self._shortened(plain.replace("<", "&lt;").replace(">", "&gt;"))

    def _shortened(self, text: str) -> str:
        return text if length(text) <= self._longest else _first(text, self._longest - 1) + "…"


def why_unlisted(skill: Skill) -> str | None:
    """Why a skill that loads is not in the listing at the start, whatever the settings say."""
    if not skill.model_may_run:
        return "it has `disable-model-invocation`"
    if skill.waits_for_paths:
        return "it waits for a file that matches its `paths`"
    if skill.is_unlisted_for_want_of_text:
        return "a plugin's skill without a description is not listed"
    return None


def _has_description(skill: Skill) -> bool:
    written = skill.fields.get("description")
    return bool(skill.declared_description or (type(written) in (str, int, float, bool) and str(written).strip()))


def _stand_in(skill: Skill) -> str:
    """The first line of text."""
    line = re.sub(r"^#+\s+", "", (skill.body.text if skill.body else "").lstrip().partition("\n")[0].strip())
    if length(line) > _LONGEST_STAND_IN:
        return _first(line, _LONGEST_STAND_IN - 3) + "..."
    return line or ("Custom command" if skill.is_command else "Skill")


def _first(text: str, units: int) -> str:
    return text.encode("utf-16-le", "surrogatepass")[: 2 * units].decode("utf-16-le", "replace")


def _width(line: str) -> int:
    return width_of(line.replace("\n", "").replace("\t", ""))


def _sort_key(group: str, entry: SkillEntry) -> tuple[list[str], str]:
    """Without case or accents, and with `_ - : .` in that order before digits. A plugin's folders follow its files."""
    name = unicodedata.normalize("NFD", entry.name.lower()).translate(_PUNCTUATION_FIRST)
    folders = entry.name.lower().split(":")[:-1] if group == "plugin command" else []
    return folders, name
