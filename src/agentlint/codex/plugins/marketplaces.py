"""A Codex marketplace: whether it can be added, and whether each of its entries is listed and installs."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from agentlint import paths
from agentlint.codex import kinds
from agentlint.finding import Label, Problem, code
from agentlint.project.document import Document
from agentlint.project.files import FOLDER
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, RuleGroup
from agentlint.rules.violations import explain
from agentlint.schemas.validation import Violation, violations
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Node

rule = RuleGroup("marketplaces")
_LEFT_OUT = "Codex leaves this entry out"
_NOT_INSTALLED = "Codex cannot install this plugin"
_MANIFESTS = (kinds.MANIFEST.in_plugin[0], ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json")


class LocalEntry(NamedTuple):
    node: Node
    path: Node
    folder: str | None
    """None if Codex refuses the way in which the path is written."""


class CodexCatalog:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.scope = document.scope
        self.violations = violations(document.root, "codex-marketplace")

    @cached_property
    def local_entries(self) -> list[LocalEntry]:
        """Those that fit the schema."""
        faulty = {violation.node.pointer[:2] for violation in self.violations}
        found = []
        for entry in self.document.root["plugins"].items:
            source = entry["source"]
            path = source["path"] if source["source"].text == "local" else source
            if entry.pointer not in faulty and path.text is not None:
                is_sound = (path.text == "." or path.text.startswith("./")) and ".." not in path.text.split("/")
                found.append(LocalEntry(entry, path, paths.join(self.scope.root, path.text) if is_sound else None))
        return found

    @property
    def sound_entries(self) -> list[tuple[LocalEntry, str]]:
        """Each with its folder. None for a file that was named away from its place."""
        entries = [] if self.scope.is_collection else self.local_entries
        return [(entry, entry.folder) for entry in entries if entry.folder is not None]


def subjects(document: Document) -> list[CodexCatalog]:
    return [CodexCatalog(document)]


def _explained(found: list[Violation], loss: str, *, lenient: bool) -> Iterator[Problem]:
    return (explain(violation, loss) for violation in found if violation.is_lenient == lenient)


@rule("invalid-marketplace", ERROR, fixable=True)
def invalid_marketplace(catalog: CodexCatalog) -> Iterator[Problem]:
    """A field of `.agents/plugins/marketplace.json` is missing or has a value that Codex refuses.

    One entry without a `source`, or with a `policy` value outside its list, loses the whole marketplace.
    """
    return _explained(catalog.violations, kinds.MARKETPLACE.loss, lenient=False)


@rule("invalid-marketplace-entry", ERROR, fixable=True)
def invalid_marketplace_entry(catalog: CodexCatalog) -> Iterator[Problem]:
    """An entry of a Codex marketplace has a name with a space, a malformed `source` or no products.

    It is left out of the list in silence.
    """
    return _explained(catalog.violations, _LEFT_OUT, lenient=True)


@rule("invalid-plugin-source", ERROR, fixable=True)
def invalid_plugin_source(catalog: CodexCatalog) -> Iterator[Problem]:
    """An entry's path does not start with `./`, or holds `..`.

    It is left out of the list in silence. The path starts at the folder that holds `.agents/`.
    """
    root, files = catalog.scope.root, catalog.scope.files
    for entry in (each for each in catalog.local_entries if each.folder is None):
        written, remedy, fix = str(entry.path.text), "write it as `./PATH`, from the folder that holds `.agents/`", None
        for start in (root, paths.parent(catalog.document.path)):
            folder = paths.join(start, written)
            if written and paths.is_within(folder, root) and files.kind(folder) == FOLDER:
                mended = f"./{paths.relative(folder, root)}".removesuffix(".")
                remedy, fix = f"write {code(mended)}", edits.set_value(entry.path, mended)
                break
        yield Problem(
            entry.path.span, f"{code(written)} is no `./` path within the root, so {_LEFT_OUT}", remedy, fix=fix
        )


@rule("plugin-source-not-found", ERROR)
def plugin_source_not_found(catalog: CodexCatalog) -> Iterator[Problem]:
    """An entry's folder does not exist, or holds no manifest.

    The plugin is listed, and cannot be installed. An entry with fields of its own, such as `category`, stands in for
    the manifest.
    """
    scope, files = catalog.scope, catalog.scope.files
    for entry, folder in catalog.sound_entries:
        written = code(str(entry.path.text))
        if scope.workspace.is_ignored(f"{folder}/"):
            continue
        if folder != scope.root and files.kind(folder) != FOLDER:
            meant = files.meant_name(folder)
            remedy = f"did you mean {code(meant)}?" if meant else "start the path at the folder that holds `.agents/`"
            yield Problem(entry.path.span, f"there is no folder {written}, so {_NOT_INSTALLED}", remedy)
        elif files.entries(folder) and entry.node.value.keys() <= {"name", "source", "policy"}:
            has_manifest = any(files.entry(f"{folder}/{place}") for place in _MANIFESTS)
            if not has_manifest and not _follows_the_open_standard(catalog, folder):
                remedy = f"add `{kinds.MANIFEST.in_plugin[0]}` there"
                yield Problem(entry.path.span, f"{written} holds no manifest, so {_NOT_INSTALLED}", remedy)


def _follows_the_open_standard(catalog: CodexCatalog, folder: str) -> bool:
    source = catalog.scope.read(f"{folder}/plugin.json")
    return source is not None and "agent-plugins.org" in source.text


@rule("entry-name-mismatch", ERROR)
def entry_name_mismatch(catalog: CodexCatalog) -> Iterator[Problem]:
    """An entry of a Codex marketplace and its plugin's manifest give different names.

    Claude Code allows that. Codex lists the plugin, and cannot install it.
    """
    for entry, folder in catalog.sound_entries:
        source = next(filter(None, (catalog.scope.read(f"{folder}/{place}") for place in _MANIFESTS)), None)
        if not source or _follows_the_open_standard(catalog, folder):
            continue
        own, listed = read_json(source).root["name"].text, entry.node["name"]
        if own and own.strip() and own != listed.text:
            message = f"the manifest calls this plugin {code(own)}, so {_NOT_INSTALLED}"
            yield Problem(listed.span, message, "give both the same name")


@rule("duplicate-marketplace-entry", ERROR)
def duplicate_marketplace_entry(catalog: CodexCatalog) -> Iterator[Problem]:
    """Two entries of a Codex marketplace have one name. The first wins, silently."""
    firsts: dict[str | None, Node] = {}
    for entry in catalog.local_entries:
        name = entry.node["name"]
        if entry.folder is not None and (first := firsts.setdefault(name.text, name)) is not name:
            message = f"an earlier entry is also called {code(str(name.text))}, so {_LEFT_OUT}"
            yield Problem(name.span, message, "rename or remove it", [Label(first.span, "this one wins")])
