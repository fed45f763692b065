"""What `diff` finds between two states of a whole repository."""

from collections.abc import Iterator, Mapping

from agentlint import paths
from agentlint.capabilities.change import Change, change_at, change_of
from agentlint.capabilities.comparison import changes_between
from agentlint.capabilities.pairing import pairs
from agentlint.capabilities.records import HARMLESS, UNSURE, Holder, Why
from agentlint.capabilities.snapshot import snapshot
from agentlint.capabilities.state import State
from agentlint.finding import code
from agentlint.project.document import Document
from agentlint.project.files import LINK
from agentlint.project.kinds import STRAY
from agentlint.syntax.node import Cause

_UNREAD = (Cause.UNREADABLE, Cause.LIMIT, Cause.LINK_LEAVES)
_COMPONENTS = ("agents", "bin", "commands", "hooks", "skills")
_SIGNS_OF_CODE = (b"hooks", b"mcpServers", b"!`", b"```!", b"Bash(")


def repository_changes(before: State, after: State, moved: Mapping[str, list[str]]) -> Iterator[list[Change]]:
    """In groups, one for each holder or file. `moved` holds the submodules that cannot be compared."""
    for old, new in pairs(*map(snapshot, _differing(before, after))):
        if old and not new and old.kind == "project" and not after.files.entries(old.scope.root):
            continue  # No session can start in a folder that is gone.
        yield [*changes_between(old, new), *(_unreleased(before, after, old, new) if old and new else ())]
    unread = {change.path: change for change in (*_links_out(before, after), *_unread_files(before, after))}
    yield from ([change] for change in (*unread.values(), *_unread_submodules(after, moved)))


def _differing(before: State, after: State) -> Iterator[list[Document]]:
    """The documents of each, less the files of collections that are the same in both and run nothing."""
    loose = {document.path for document in before.documents if document.scope.is_collection}
    same = {
        each.path
        for each in after.documents
        if each.scope.is_collection and each.path in loose and before.version(each.path) == after.version(each.path)
        if not any(sign in each.source.data for sign in _SIGNS_OF_CODE)
    }
    return ([each for each in state.documents if each.path not in same] for state in (before, after))


def _unread_files(before: State, after: State) -> Iterator[Change]:
    for state, message in ((before, "has changed, and its old text cannot be read"), (after, "cannot be read")):
        for document in state.documents:
            is_changed = before.version(document.path) != after.version(document.path)
            if is_changed and (fault := document.fault) and fault.cause in _UNREAD:
                yield change_at("file", document.path, "unread", message, UNSURE, fault.text)


def _is_part_of_set_up(path: str, state: State) -> bool:
    """Whether a folder or a link lies where a host looks, or holds what it reads."""
    names = {name for host in state.hosts for name in (*host.own_folders, *host.markers) if name.startswith(".")}
    components = (f"{scope.root}/{name}" for scope in state.scopes if scope.is_plugin for name in _COMPONENTS)
    return (
        not names.isdisjoint(paths.relative(path, state.files.root).split("/"))
        or any(paths.is_within(folder, path) for scope in state.scopes for folder in scope.listed_folders)
        or any(paths.is_within(path, folder) for folder in components)
        or any(paths.is_within(document.real_path, path) for document in state.documents)
    )


def _links_out(before: State, after: State) -> Iterator[Change]:
    files = after.files
    for path in files.paths:
        real = files.real(path) if files.entry(path) == LINK else files.root
        if (
            not paths.is_within(real, files.root)
            and real != before.files.real(path)
            and _is_part_of_set_up(path, after)
        ):
            yield change_at("file", path, "unread", "now links to a place outside the repository", UNSURE)


def _unread_submodules(after: State, moved: Mapping[str, list[str]]) -> Iterator[Change]:
    """One counts if a definition lies in it, or leads to it, or names a script in it."""
    names = {marker for host in after.hosts for marker in host.markers if marker.startswith(".")} | {"SKILL.md"}
    for path, inside in moved.items():
        relative = paths.relative(path, after.files.root)
        has_definitions = any(
            not names.isdisjoint(steps := each[len(path) :].split("/")) or (each.endswith(".md") and "agents" in steps)
            for each in inside
        )
        is_named = any(relative in each.source.text for each in after.documents if each.kind.may_name_scripts)
        if has_definitions or is_named or _is_part_of_set_up(path, after):
            cause = "fetch both of its commits, or read what lies between them"
            yield change_at("submodule", path, "unread", "has moved, and a commit is not at hand", UNSURE, cause)


def _unreleased(before: State, after: State, old: Holder, new: Holder) -> Iterator[Change]:
    """Users of a plugin that has a version get an update only when that changes."""
    if (
        old.version
        and new.version
        and old.version.value == new.version.value
        and _shipped(before, old) != _shipped(after, new)
    ):
        message = f"has changed, but its version is still {code(new.version.value)}"
        why = Why("its users get no update", new.version.span)
        yield change_of(new, "version", message, [new.version.value], HARMLESS, why)


def _shipped(state: State, plugin: Holder) -> dict[str, str]:
    """The version of each file in the folders that hold a plugin's components or their code."""
    scope = plugin.scope
    used = [each.path for each in scope.documents if each.kind is not STRAY]
    used += (path for ability in plugin.written for path in ability.files)
    tops = {paths.relative(path, scope.root).partition("/")[0] for path in used if paths.is_within(path, scope.root)}
    found = (
        path for top in tops for path in scope.below(f"{scope.root}/{top}") if not path.endswith("/marketplace.json")
    )
    return {paths.relative(path, scope.root): state.version(path) for path in found}
