"""Whole files that Codex does not find or cannot use, among them a plugin's files in Claude Code's formats."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.agent_files import rules as shared
from agentlint.claude import kinds as claude_kinds
from agentlint.codex import kinds
from agentlint.codex.reading import refused_repeats
from agentlint.finding import Problem, code
from agentlint.project.document import Document, Stray
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup, adopt
from agentlint.source import Span
from agentlint.syntax.node import Node

rule = RuleGroup("layout")


@rule.shared("component-in-manifest-folder", ERROR)
def component_in_manifest_folder(stray: Stray) -> Iterator[Problem]:
    """A component of an Enact or Codex plugin lies beside the manifest.

    Components belong in the plugin's root, next to `.agents/` or `.codex-plugin/`.
    """
    if stray.meant == "component" and stray.evidence:
        yield Problem(stray.evidence, f"{stray.why}, so it is not part of the plugin", stray.remedy)


adopt(__name__, shared.agent_not_discovered, component_in_manifest_folder)


@rule("manifest-not-discovered", ERROR)
def manifest_not_discovered(stray: Stray) -> Iterator[Problem]:
    """A marketplace for Codex is not at `.agents/plugins/marketplace.json`.

    Codex reads that and `.claude-plugin/marketplace.json`, and does not look in `.codex-plugin/`.
    """
    if stray.meant == "catalog":
        yield Problem(stray.source.first_line, f"{stray.why}, so the marketplace cannot be added", stray.remedy)


@rule("file-not-read", WARNING)
def file_not_read(stray: Stray) -> Iterator[Problem]:
    """A plugin that is for Codex alone has agents.

    A plugin's `agents/` folder adds none, in TOML or in Markdown. An agent that a skill names is left alone.
    """
    if stray.meant == "plugin agent" and not shared.is_excused(stray):
        yield Problem(stray.source.first_line, f"{stray.why}, so this one will not load", stray.remedy)


@RuleGroup("other-hosts")(
    "codex-component-dropped", ERROR, fixable=True, kinds=[kinds.MANIFEST, claude_kinds.HOOKS, claude_kinds.MCP]
)
def codex_component_dropped(document: Document) -> Iterator[Problem]:
    """A Codex plugin's hooks or servers are in a form that Codex passes over.

    The plugin installs without them. Hooks keep their `{"hooks": …}` wrapper inside the manifest too. Servers stand
    under `mcpServers` or in a bare map, never under `mcp_servers`. Neither file may start with a byte order mark.
    """
    root = document.root
    if document.kind is kinds.MANIFEST:
        for inline in root["hooks"].one_or_many:
            yield from _unwrapped_hooks(inline)
        yield from _miswrapped_servers(root["mcpServers"])
    elif _is_replaced(document):
        return
    elif document.source.encoding == "utf-8-sig":
        message = "the file starts with a byte order mark, so Codex loads nothing from it"
        yield Problem(Span(document.source, 0, 1), message, "save it as UTF-8 without a byte order mark")
    else:
        yield from _unwrapped_hooks(root) if document.kind is claude_kinds.HOOKS else _miswrapped_servers(root)


@RuleGroup("files")("duplicate-key", ERROR, kinds=[kinds.MANIFEST, kinds.MARKETPLACE])
def duplicate_key(document: Document) -> Iterator[Problem]:
    """A field of a Codex manifest or marketplace is given twice.

    Codex refuses the whole file, even if the two values are the same.
    """
    for pointer in refused_repeats(document.tree, str(document.kind.schema)):
        if field := document.root.at(pointer):
            message = f"{code(field.key)} is given twice, so {document.kind.loss}"
            yield Problem(field.key_span, message, "merge the two")


def _is_replaced(document: Document) -> bool:
    """Whether it is a default file in whose place the manifest gives something else."""
    field = document.scope.of(kinds.MANIFEST)[0].root["hooks" if document.kind is claude_kinds.HOOKS else "mcpServers"]
    named = (paths.join(document.scope.root, each.text or "") for each in field.one_or_many)
    return field.value is not None and bool(field) and document.path not in named


def _unwrapped_hooks(block: Node) -> Iterator[Problem]:
    if not block["hooks"] and any(event.items for event in block.entries):
        message = "these hooks are not inside a `hooks` key of their own, so Codex loads none of them"
        yield Problem(block.key_span, message, 'put `{"hooks": …}` around the events')


def _miswrapped_servers(block: Node) -> Iterator[Problem]:
    def is_server(node: Node) -> bool:
        return bool(node["command"].text or node["url"].text)

    for wrapper in () if block["mcpServers"] else block.entries:
        if not is_server(wrapper) and any(map(is_server, wrapper.entries)):
            message = f"Codex does not look for servers inside {code(wrapper.key)}, so none of these will start"
            yield Problem(wrapper.key_span, message, "write `mcpServers`", fix=edits.rename_key(wrapper, "mcpServers"))
