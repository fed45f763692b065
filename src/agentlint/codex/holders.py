"""What Codex's configuration and its marketplace allow, beside its agents."""

from collections.abc import Iterator

from agentlint.agent_files.holders import other_settings
from agentlint.capabilities.keys import canonical
from agentlint.capabilities.records import GRANT, OPAQUE, UNJUDGED, Ability, Holder
from agentlint.codex import kinds
from agentlint.project.document import Document
from agentlint.syntax.node import Node


def other_holders(document: Document) -> Iterator[Holder]:
    root = document.root
    if document.kind is kinds.CONFIG:
        limits = {f"agents.{each.key}": each for each in root["agents"].entries if not each.is_map}
        abilities = (Ability(UNJUDGED, key, node, (key, canonical(node.value))) for key, node in limits.items())
        yield Holder("project", "", document, abilities=other_settings(document, *abilities))
    elif document.kind is kinds.MARKETPLACE:
        of_entries = [ability for entry in root["plugins"].items for ability in _of_entry(entry)]
        yield Holder("marketplace", root["name"].text or "", document, abilities=of_entries)


def _of_entry(entry: Node) -> Iterator[Ability]:
    """A plugin in the repository is compared by itself, unless its entry has components of its own."""
    name, source, installation = entry["name"].text, entry["source"], entry["policy"]["installation"]
    if source.text is None and source["source"].text != "local":
        yield Ability(OPAQUE, f"{name}: source", source, (name, canonical(source.value)))
    for field in filter(None, (entry[key] for key in ("hooks", "mcpServers", "apps"))):
        yield Ability(OPAQUE, f"{name}: {field.key}", field, (name, field.key, canonical(field.value)))
    if installation.text == "INSTALLED_BY_DEFAULT":
        yield Ability(GRANT, f"{name}: installed by default", installation, (name, canonical(source.value)))
