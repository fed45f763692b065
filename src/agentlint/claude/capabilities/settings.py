"""What a project's settings grant, forbid and run, apart from their hooks."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.capabilities import keys
from agentlint.capabilities.records import GATE, GRANT, GUARD, LIMIT, NEAR_MISS, OPAQUE, UNSEEN_GRANT, Ability
from agentlint.claude import hooks
from agentlint.claude.capabilities import running
from agentlint.claude.capabilities.abilities import of_approved_scripts, of_hooks
from agentlint.claude.capabilities.plugins import local_plugin, offering
from agentlint.claude.capabilities.rules import of_rules
from agentlint.claude.settings.settings import Settings
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.syntax.node import Node, Pointer

# From the one that offers a skill least. Without an entry it is offered in full.
_SKILL_OVERRIDES = ["off", "user-invocable-only", "name-only"]


def of_settings(files: list[Settings], scope: Scope) -> Iterator[Ability]:
    """The strongest file comes first. Lists add up, and any other value replaces those of weaker files."""
    taken: set[Pointer] = set()
    for file in files:
        yield from of_rules(file.written, file.refusal)
        if not file.refusal:
            yield from of_approved_scripts(file.written, scope)
            yield from _of_keys(file, scope, taken)
        elif _has_only_unknown_choices(file):
            note = f"{file.refusal}, so it is skipped, but a later release may know that value"
            yield Ability(NEAR_MISS, file.document.name, file.root, keys.canonical(file.root.value), note=note)


def _has_only_unknown_choices(file: Settings) -> bool:
    fatal = [each for each in file.violations if not each.is_lenient]
    return bool(fatal) and all("enum" in each.schema and each.node.text for each in fatal)


def _of_keys(file: Settings, scope: Scope, taken: set[Pointer]) -> Iterator[Ability]:
    """`taken` holds the places that stronger files have set, and gains those that this one sets."""

    def is_first(node: Node) -> bool:
        if node.pointer in taken:
            return False
        if not (node.is_list or node.is_map):
            taken.add(node.pointer)
        return True

    def counts(node: Node) -> bool:
        steps = [str(step) for step in node.pointer]
        return bool(file.get(steps[0]) and file.get(*steps)) and is_first(node)

    root = file.root
    yield from (each for each in running.of_keys("settings", root, scope, counts) if not _is_own_folder(each, scope))
    for event in root["hooks"].entries:
        if event.items and not hooks.is_event(event.key):
            key = (event.key, keys.canonical(event.value))
            yield Ability(NEAR_MISS, f"hooks.{event.key}", event, key, note="agentlint does not know this event")
    if (switch := root["disableAllHooks"]) and counts(switch) and switch.value:
        yield Ability(OPAQUE, "disableAllHooks", switch, note="it stops the guards of the user and of plugins too")
    # Which variables a project may set differs between releases, so each one counts.
    for variable in filter(is_first, root["env"].entries):
        if not running.is_harmless(variable.key) or variable.key in _words_of_guards(scope):
            yield from running.of_variable(variable, scope)
    for override in filter(counts, root["skillOverrides"].entries):
        if override.text in _SKILL_OVERRIDES:
            stricter = [(override.key, each) for each in _SKILL_OVERRIDES[: _SKILL_OVERRIDES.index(override.text)]]
            text = f"skillOverrides.{override.key}: {override.text}"
            yield Ability(LIMIT, text, override, (override.key, override.text), stricter)
    for switch in filter(counts, root["enabledPlugins"].entries):
        yield from _of_switch(switch, scope)


def _is_own_folder(ability: Ability, scope: Scope) -> bool:
    """A working directory within the project adds nothing."""
    node = ability.node
    if (
        not node
        or node.key != "additionalDirectories"
        or not re.match(r"\.?\w|\./|\.$", node.text or "")
        or ":" in node.value
    ):
        return False
    return paths.is_within(scope.files.real(paths.join(scope.root, node.value)), scope.root)


@kept
def _words_of_guards(scope: Scope) -> set[str]:
    """The variables that the guards of a project may read are among them."""
    guards = [each for document in scope.documents for each in of_hooks(document) if each.aspect in (GUARD, GATE)]
    sources = (scope.read(path) for path in {path: None for each in guards for path in each.files})
    texts = [*(each.text for each in guards), *(source.text for source in sources if source)]
    return {word for text in texts for word in re.findall(r"\b[A-Z][A-Z0-9_]+\b", text)}


def _of_switch(switch: Node, scope: Scope) -> Iterator[Ability]:
    if switch.value is False:
        yield Ability(LIMIT, f"enabledPlugins.{switch.key}: false", switch)
        return
    text = f"enabledPlugins: {switch.key}"
    if plugin := local_plugin(switch.key, scope):
        yield Ability(GRANT, text, switch)
        yield offering(plugin, switch.key, switch)
    else:
        yield Ability(UNSEEN_GRANT, text, switch, note="the plugin and any guards in it are not in this repository")
