"""What a project, a plugin or a marketplace gives the whole session."""

from collections.abc import Iterator

from agentlint.capabilities.records import Ability
from agentlint.claude import kinds
from agentlint.claude.capabilities import plugins, running
from agentlint.claude.capabilities.abilities import of_hooks
from agentlint.claude.capabilities.settings import of_settings
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.mcp import servers
from agentlint.claude.settings.settings import settings_of
from agentlint.project.document import Document
from agentlint.project.scope import Scope


def of_documents(documents: list[Document], scope: Scope) -> Iterator[Ability]:
    yield from of_settings([settings_of(each) for each in reversed(documents) if each.kind is kinds.SETTINGS], scope)
    for document in documents:
        root = document.root
        yield from map(running.of_server, servers.servers(document))
        yield from of_hooks(document)
        if document.kind is kinds.LSP:
            yield from running.of_language_servers(root, scope)
        elif document.kind is kinds.MONITORS:
            yield from running.of_monitors(root, scope)
        elif document.kind is kinds.HOOKS:
            yield from plugins.of_modules(root["modules"], document)
        elif document.kind is kinds.PLUGIN:
            yield from plugins.of_declaration("plugin", root, scope)
        elif document.kind is kinds.MARKETPLACE:
            yield from plugins.of_catalog(root, scope)
    if isinstance(scope, Plugin):
        yield from plugins.of_plugin_folder(scope)
