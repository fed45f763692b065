"""Files in places where they are never read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.layout.plugins import Plugin
from agentlint.finding import Problem, code, count, series
from agentlint.keeping import kept
from agentlint.project.document import Document, Stray
from agentlint.project.scope import Scope
from agentlint.rules.registry import ERROR, WARNING, RuleGroup

if TYPE_CHECKING:
    from agentlint.claude.layout.unread_manifests import UnreadManifest

rule = RuleGroup("layout")


def _lost(stray: Stray, consequences: dict[str, str]) -> Iterator[Problem]:
    if stray.meant in consequences and stray.evidence and not _is_named_in_vain(stray):
        yield Problem(stray.evidence, f"{stray.why}, so {consequences[stray.meant]}", stray.remedy)


@rule("agent-not-discovered", ERROR)
def agent_not_discovered(stray: Stray) -> Iterator[Problem]:
    """An agent lies where Claude Code does not look, or has the wrong extension.

    Agents are the `.md` files under `.claude/agents/` or a plugin's `agents/`. A plugin skips those that are links.
    """
    return _lost(stray, {"agent": "this agent will not load"})


@rule("skill-not-discovered", ERROR)
def skill_not_discovered(stray: Stray) -> Iterator[Problem]:
    """A skill is not at `skills/NAME/SKILL.md`.

    Claude Code looks exactly one folder deep, for exactly that file name, and reports nothing that it misses.
    """
    return _lost(stray, {"skill": "this skill will not load"})


@rule("command-not-discovered", ERROR)
def command_not_discovered(stray: Stray) -> Iterator[Problem]:
    """A command lies where Claude Code does not look, or has the wrong extension.

    Commands are the `.md` files under `.claude/commands/` or a plugin's `commands/`.
    """
    return _lost(stray, {"command": "this command will not load"})


@rule("config-not-discovered", ERROR)
def config_not_discovered(stray: Stray) -> Iterator[Problem]:
    """Settings, hooks or servers are in a file of `.claude/` or `.claude-plugin/` that Claude Code never opens.

    A project has `.claude/settings.json`, `.claude/settings.local.json` and `.mcp.json`, and no `hooks.json`.
    """
    return _lost(
        stray,
        {"settings": "none of it applies", "hooks": "these hooks never run", "servers": "these servers never start"},
    )


@rule("manifest-not-discovered", ERROR)
def manifest_not_discovered(stray: Stray) -> Iterator[Problem]:
    """A plugin's or marketplace's manifest is not in `.claude-plugin/`.

    The plugin then loads as if it had no manifest, so whatever only the manifest declares is lost. One that only
    restates the defaults is left alone: another host may read it.
    """
    scope = stray.scope
    if stray.meant == "catalog" and not scope.files.entry(f"{scope.root}/.claude-plugin/marketplace.json"):
        yield from _lost(stray, {"catalog": "the marketplace cannot be added"})
    elif stray.evidence and (manifest := _unread_manifest(stray)) and manifest.lost_fields != []:
        lost = f"its {series(map(code, manifest.lost_fields), limit=4)}" if manifest.lost_fields else "it"
        yield Problem(stray.evidence, f"{stray.why}, so the plugin loads without {lost}", manifest.remedy)


def _unread_manifest(stray: Stray) -> "UnreadManifest | None":
    if stray.meant != "manifest" or not stray.counts or not isinstance(stray.scope, Plugin) or stray.scope.manifest:
        return None
    from agentlint.claude.layout.unread_manifests import UnreadManifest

    return UnreadManifest(stray.scope, stray)


def _is_named_in_vain(stray: Stray) -> bool:
    """Whether a manifest that is not read names the file. That is one mistake, and the manifest's."""
    places = [stray.path]
    if stray.name == "SKILL.md":
        places += [paths.parent(stray.path), paths.parent(paths.parent(stray.path))]
    return not _named_in_vain(stray.scope).isdisjoint(places)


@kept
def _named_in_vain(scope: Scope) -> set[str]:
    manifests = (_unread_manifest(each) for each in scope.documents if isinstance(each, Stray))
    return {path for manifest in manifests if manifest for path in manifest.named_paths}


@rule("file-not-read", WARNING)
def file_not_read(stray: Stray) -> Iterator[Problem]:
    """A file that looks meant for Claude Code is not one that it reads.

    Examples are `mcp.json`, `.claudeignore`, and `hooks.json` or `rules/` in a plugin's root. It is a warning
    because another tool, or a command-line option, may be the reader.
    """
    scope = stray.scope
    is_repository = len(scope.workspace.scopes_at(scope.root)) > 1 or ".git" in scope.files.entries(scope.root)
    if stray.path == f"{scope.root}/mcp.json" and scope.files.entry(f"{scope.root}/.cursor-plugin"):
        return iter(())
    consequences = {"config": "it has no effect", "plugin settings": "its permissions and hooks have no effect"}
    # Beside a file that does load, a second one is usually for another host.
    if not scope.of(kinds.HOOKS) and not scope.files.entry(f"{scope.root}/.cursor-plugin"):
        consequences["spare hooks"] = "these hooks never run"
    if not scope.of(kinds.MCP if "mcp" in stray.name else kinds.LSP):
        consequences["spare servers"] = "these servers never start"
    # A repository's own notes are for its developers, and a plugin with nothing else has one finding for them all.
    if not is_repository and isinstance(scope, Plugin) and scope.delivers_something:
        consequences["instructions"] = "it never reaches the model"
    return _lost(stray, consequences)


@rule("skill-hides-siblings", ERROR, kinds=[kinds.SKILL])
def skill_hides_siblings(document: Document) -> Iterator[Problem]:
    """A plugin has a `SKILL.md` directly in `skills/`.

    The folder then counts as one skill, and the skill folders in it do not load.
    """
    scope = document.scope
    if isinstance(scope, Plugin) and document.path == f"{scope.root}/skills/SKILL.md":
        folder, loaded = paths.parent(document.path), {skill.path for skill in scope.of(kinds.SKILL)}
        siblings = (f"{folder}/{name}/SKILL.md" for name in scope.files.entries(folder))
        if hidden := [path for path in siblings if scope.files.entry(path) and path not in loaded]:
            message = f"this file makes `skills/` one skill, which hides {count(len(hidden), 'skill')} beside it"
            yield Problem(document.source.line(1), message, "move it into a folder of its own")


def _may_leave_plugin(document: Document) -> bool:
    if not document.scope.is_plugin or not document.is_native:
        return False
    return ("CLAUDE_PLUGIN_ROOT" if document.kind.syntax == "json" else "/../") in document.source.text


@RuleGroup("plugins")("plugin-reaches-outside", WARNING, when=_may_leave_plugin)
def plugin_reaches_outside(document: Document) -> Iterator[Problem]:
    """A plugin's hook, server, script or prompt names a file outside the plugin's folder.

    That works in place, where its author tries it. Installing from git copies only the plugin's folder, so there the
    file is missing.
    """
    from agentlint.claude.layout.outside import paths_outside

    for span, target in paths_outside(document):
        yield Problem(
            span,
            f"{code(paths.name(target))} lies outside the plugin, so it is missing once that is installed from git",
            "move it into the plugin, or link to it from there: installing replaces such a link with a copy",
        )
