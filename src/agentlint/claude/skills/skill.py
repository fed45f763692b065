"""A skill or a command: its names, whether it loads, and who may run it."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

from agentlint import paths, schemas
from agentlint.claude import facts, kinds
from agentlint.claude.definition import Definition
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.plugins import plugin
from agentlint.claude.tools import ToolEntry, entries
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.schemas.validation import Violation, violations
from agentlint.source import Span
from agentlint.spelling import near_miss, respelling
from agentlint.syntax.markdown import Markdown
from agentlint.syntax.node import Cause, Node

_PLACEHOLDER = (
    r"\$(?<!\\\$)(?:(?P<position>\d)(?!\w|[.]\d|,\d\d\d)|(?P<arguments>ARGUMENTS(?:\[\d+\])?)"
    r"|(?P<lookalike>\{(?:ARGUMENTS|ARGS|arguments|args|\d)\}|(?:ARGUMENT|ARGS|arguments|args)\b|@|\{HOME\}(?=/))"
    r"|(?P<variable>\{CLAUDE_\w++(?:[-:+?%#](?:[^{}\n]|\{\w++\}){0,80})?\}|CLAUDE_\w++"
    r"|\{(?:SKILL|PLUGIN)_[A-Z_]++\}|(?:SKILL|PLUGIN)_[A-Z_]++)|\{user_config\.(?P<option>[\w-]++)\})"
)
_INJECTION_MARK = r"!(?:(?= ?`)|(?<=```!)|(?<=[`\n]!)(?=[a-z]))"


class Skill(Definition):
    """Commands too: Claude Code reads both alike."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, document.root)
        self.is_command = document.kind is kinds.COMMAND
        self.noun = "command" if self.is_command else "skill"
        self.fields: dict[str, Any] = self.root.value if self.root.is_map else {}
        """The header as plain data. Skills are many, and asking this for a key costs less than making a node."""
        self.description = _listed_text(self.fields.get("description"), self.fields.get("when_to_use"))
        """What the header gives the model to choose it by."""
        self.markdown = Markdown(self.body or Span(document.source, 0, 0))

    @cached_property
    def injection_marks(self) -> list[re.Match[str]]:
        """Each `!` that may be meant to inject a command."""
        return self.markdown.search("!", _INJECTION_MARK)

    @cached_property
    def placeholders(self) -> dict[str | None, list[re.Match[str]]]:
        """What starts with `$` in the body, by kind: `position`, `arguments`, `variable`, `option` or `lookalike`."""
        found: dict[str | None, list[re.Match[str]]] = {}
        for match in self.markdown.search("$", _PLACEHOLDER):
            found.setdefault(match.lastgroup, []).append(match)
        return found

    @cached_property
    def violations(self) -> list[Violation]:
        is_plain = self.description and _constrained_fields().isdisjoint(self.fields)
        return [] if is_plain else violations(self.root, "skill", ("hooks",))

    # Skills are half of all files, and most are a name, a description and prose. These tests spare them most rules.
    def has_placeholders(self) -> bool:
        return bool(self.placeholders)

    def has_injection_marks(self) -> bool:
        return bool(self.injection_marks)

    def has_tool_rules(self) -> bool:
        return "allowed-tools" in self.fields or "disallowed-tools" in self.fields or "disallowedTools" in self.fields

    def has_neighbours(self) -> bool:
        """Whether it lies in a project or a plugin, so that the files and names around it mean something."""
        return not self.document.scope.is_collection

    def names_agent(self) -> bool:
        return "agent" in self.fields

    def lacks_description(self) -> bool:
        return not self.description

    @property
    def folder(self) -> str:
        return paths.parent(self.document.path)

    @property
    def declaration(self) -> Node | None:
        """The entry of a manifest's `commands` map that names this file, and may describe it."""
        return _declared_commands(self.plugin).get(self.document.path) if self.plugin else None

    @property
    def declared_description(self) -> str | None:
        return self.declaration["description"].text if self.declaration else None

    @property
    def is_unlisted_for_want_of_text(self) -> bool:
        """The model is not told of a plugin's skill or command that has no description."""
        return self.plugin is not None and not (self.description or self.declared_description)

    @cached_property
    def name(self) -> str:
        """From the folder or the file, with a command's sub-folders: `a/b.md` is `a:b`. A plugin's `a.b/` is `a-b`."""
        document = self.document
        if not self.is_command:
            is_root = self.plugin and self.folder == self.plugin.root
            folder = paths.name(self.folder)
            if self.plugin:
                folder = re.sub(r"[^A-Za-z0-9_-]", "-", folder)
            return (self.alias if is_root else None) or folder
        if declaration := self.declaration:
            return declaration.key
        stem = [] if document.name == "SKILL.md" else [document.name.removesuffix(".md")]
        return ":".join(document.subfolders + stem) or paths.name(self.folder)

    @property
    def alias(self) -> str | None:
        """The header's `name`, where it can be typed as well."""
        name = self.fields.get("name")
        return name if type(name) is str and name and " " not in name and (self.plugin or not self.is_command) else None

    @property
    def id(self) -> str:
        """What follows the `/`."""
        return f"{self.plugin.name}:{self.name}" if self.plugin else self.name

    def is_on(self, flag: str) -> bool:
        return flag in self.fields and str(self.fields[flag]).strip().lower() in facts.load("skills")["truths"]

    @property
    def model_may_run(self) -> bool:
        return not self.is_on("disable-model-invocation")

    @property
    def user_may_run(self) -> bool:
        """A name with a space cannot be typed."""
        is_shown = "user-invocable" not in self.fields or self.is_on("user-invocable")
        return is_shown and (" " not in self.name or self.alias is not None)

    @property
    def waits_for_paths(self) -> bool:
        """Whether it is held back until a file that matches `paths` is read."""
        patterns = [node.text for node in self.root["paths"].strings]
        return not self.plugin and not self.is_command and any(text not in ("", "**") for text in patterns)

    @property
    def forks(self) -> bool:
        return self.fields.get("context") == "fork"

    @cached_property
    def allowed(self) -> list[ToolEntry]:
        """The permission rules that it approves while it runs."""
        return entries(self.root["allowed-tools"])

    @property
    def denied(self) -> list[ToolEntry]:
        key = "disallowed-tools" if "disallowed-tools" in self.fields else "disallowedTools"
        return entries(self.root[key]) if key in self.fields else []

    @property
    def argument_names(self) -> list[str]:
        """A string is split at spaces only, so a comma stays in the name."""
        field = self.root["arguments"]
        return field.value.split() if field.text else [item.text for item in field.items if item.text]

    @property
    def may_be_a_plugins(self) -> bool:
        """Whether it is met outside a plugin, but lies in a collection or is also loaded by a plugin."""
        scope = self.document.scope
        return not self.plugin and (scope.is_collection or self.document.real_path in _shared_with_plugin(scope))

    @property
    def is_reserved(self) -> bool:
        is_a_projects = not self.plugin and not self.is_command and self.has_neighbours()
        return is_a_projects and self.name in facts.load("skills")["reserved"]

    @property
    def refusal(self) -> str | None:
        """Why Claude Code does not take this file, whatever other files there are. A bad header only loses fields."""
        fault = self.document.fault
        if fault and (not self.document.frontmatter or fault.cause is Cause.TOO_LARGE):
            return fault.text
        return "a built-in skill keeps its name" if self.is_reserved else None

    @property
    def hidden_by(self) -> "Skill | None":
        """The namesake that runs in its place."""
        scope = self.document.scope
        winner = None if scope.is_collection else by_name(scope).get(self.name)
        if not winner or winner.document.real_path == self.document.real_path:
            return None
        # A plugin's command that only a person may run leaves the name to the skill when the model calls it.
        is_the_models = winner.is_command and not self.is_command and not winner.model_may_run and self.model_may_run
        return None if is_the_models else winner

    @property
    def for_model(self) -> "Skill":
        """What the model gets under its name: itself, or the plugin's skill to which a command leaves that name."""
        return self if self.model_may_run else self.namesake or self

    @property
    def namesake(self) -> "Skill | None":
        """For a plugin's command, the plugin's skill of the same name."""
        return _skills_alone(self.plugin).get(self.name) if self.plugin and self.is_command else None

    @property
    def absence(self) -> str | None:
        """Why it cannot be run. None if it loads."""
        if refusal := self.refusal or (self.plugin and plugin.refusal(self.plugin)):
            return refusal
        winner = self.hidden_by
        return f"a {winner.noun} has the same name" if winner else None


def _listed_text(description: object, when_to_use: object) -> str:
    text = "" if description is None or type(description) in (list, dict) else str(description).strip()
    return f"{text} - {when_to_use}".removeprefix(" - ") if when_to_use else text


@kept
def _declared_commands(plugin: Plugin) -> dict[str | None, Node]:
    maps = (field for field in plugin.field("commands") if field.is_map)
    return {found.path: found.node.parent for field in maps for found in plugin.declared(field)}


@kept
def _skills_alone(plugin: Plugin) -> dict[str, Skill]:
    return {skill.name: skill for skill in map(skill_of, plugin.of(kinds.SKILL))}


@kept
def _shared_with_plugin(scope: Scope) -> set[str]:
    plugins = (other for other in scope.workspace.scopes_at(scope.root) if other.is_plugin)
    return {document.real_path for other in plugins for document in other.documents}


def skills(document: Document) -> list[Skill]:
    """The skill or command that a document defines, if it does."""
    return [skill_of(document)] if document.kind in (kinds.SKILL, kinds.COMMAND) else []


@kept
def by_name(scope: Scope) -> dict[str, Skill]:
    """What each name runs. In a project a skill beats a command, and in a plugin the command wins."""
    found: dict[str, Skill] = {}
    for kind in (kinds.COMMAND, kinds.SKILL) if scope.is_plugin else (kinds.SKILL, kinds.COMMAND):
        for document in scope.of(kind):
            skill = skill_of(document)
            if not skill.refusal:
                found.setdefault(skill.name, skill)
    return found


@kept
def by_any_name(scope: Scope) -> dict[str, Skill]:
    """With the headers' names too, of which the first wins, and which yield to those of folders and files."""
    named = by_name(scope)
    return {skill.alias: skill for skill in reversed(named.values()) if skill.alias} | named


@lru_cache(maxsize=1024)
def meant_field(key: str) -> str | None:
    """The field that an unknown key stands for. Short keys are often plain metadata, such as `agents` or `mode`."""
    fields, others = schemas.load("skill")["properties"], facts.load("skills")["meant"]
    if key in fields:
        return None
    known = [field for field in fields if field not in ("disallowedTools", "metadata", "license", "compatibility")]
    if other := respelling(key, others):
        return str(others[other])
    return respelling(key, known) or near_miss(key, (field for field in known if len(field) > 8))


@cache
def _constrained_fields() -> frozenset[str]:
    """The fields whose values the schema judges, apart from the description and the hooks."""
    fields = schemas.load("skill")["properties"]
    constrained = frozenset(key for key, schema in fields.items() if schema.keys() > {"description"})
    return constrained - {"description", "hooks"}


def subjects(document: Document) -> Iterator[object]:
    yield skill_of(document)


@kept
def skill_of(document: Document) -> Skill:
    return Skill(document)
