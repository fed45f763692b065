"""The things in a document that rules visit."""

from collections.abc import Callable, Iterable, Iterator

from agentlint.claude import hooks
from agentlint.claude.agents import agent
from agentlint.claude.agents.odd_names import OddNames
from agentlint.claude.losses import Repeats, Unparsed
from agentlint.claude.mcp import servers
from agentlint.claude.plugins import plugin
from agentlint.claude.settings import settings
from agentlint.claude.skills import skill
from agentlint.project.document import Document, Kind


def _agents(document: Document) -> Iterator[object]:
    for each in document.derive(agent.agents):
        yield each
        if each.violations:
            yield agent.FaultyFields(each)
        if not each.tools.is_plain:
            yield OddNames(each)


_FINDERS: dict[Kind, tuple[Callable[[Document], Iterable[object]], ...]] = {
    Kind.AGENT: (_agents, hooks.subjects, servers.subjects),
    Kind.AGENTS_JSON: (_agents, hooks.subjects, servers.subjects),
    Kind.SKILL: (skill.subjects, hooks.subjects),
    Kind.COMMAND: (skill.subjects, hooks.subjects),
    Kind.PLUGIN: (plugin.subjects, hooks.subjects, servers.subjects),
    Kind.MARKETPLACE: (plugin.subjects, hooks.subjects, servers.subjects),
    Kind.ENACT: (plugin.subjects,),
    Kind.CODEX: (plugin.subjects,),
    Kind.SETTINGS: (settings.subjects, hooks.subjects),
    Kind.HOOKS: (hooks.subjects,),
    Kind.MCP: (servers.subjects,),
}


def subjects(document: Document) -> Iterator[object]:
    """The document, then what Claude Code makes of it. Another host's components are only ever documents."""
    yield document
    if fault := document.fault:
        yield Unparsed(document, fault)
    elif document.tree.has_repeats:
        yield Repeats(document)
    if document.scope.is_claude or document.kind in (Kind.ENACT, Kind.CODEX):
        for find in _FINDERS.get(document.kind, ()):
            yield from find(document)
