"""The holders in some documents."""

from collections.abc import Iterable, Iterator

from agentlint import paths
from agentlint.capabilities import keys
from agentlint.capabilities.records import UNJUDGED, Ability, Holder
from agentlint.project.document import Document
from agentlint.project.host import Host
from agentlint.project.scope import Scope


def snapshot(documents: Iterable[Document]) -> list[Holder]:
    """Each host fills the records for its own scopes. A plugin for which it has none gets a cautious one."""
    by_host: dict[Host, list[Document]] = {}
    for document in documents:
        by_host.setdefault(document.scope.host, []).append(document)
    found = [holder for host, own in by_host.items() for holder in host.holders(own)]
    described = {holder.scope for holder in found if holder.kind == "plugin"}
    others: dict[Scope, list[Document]] = {}
    for document in (each for own in by_host.values() for each in own):
        if document.scope.is_plugin and document.scope not in described and document.kind.syntax == "json":
            others.setdefault(document.scope, []).append(document)
    return found + [_other_plugin(own) for own in others.values()]


def _other_plugin(documents: list[Document]) -> Holder:
    manifest = documents[0]
    name = manifest.root["name"].text or paths.name(manifest.scope.root)
    return Holder(
        "plugin", name, manifest, abilities=[each for document in documents for each in _unmodelled(document)]
    )


def _unmodelled(document: Document) -> Iterator[Ability]:
    """A file in another host's format is compared as a whole, and so are the scripts that a file names."""
    root = document.root
    if document.is_native and document.kind.schema:
        found = list(keys.abilities(document.kind.schema, root))
    else:
        found = [Ability(UNJUDGED, document.name, root, keys.canonical(root.value))] if root else []
    return (with_code(ability, document.scope) for ability in found)


def with_code(ability: Ability, scope: Scope) -> Ability:
    """The ability, made to differ whenever a script that its value names does."""
    from agentlint.capabilities.programs import Folders, program_of, spelled

    words = (string.value for string in ability.node.strings) if ability.node else ()
    program = program_of(spelled(words), Folders(scope, own=scope.root))
    return ability._replace(key=(ability.identity, frozenset(program.files.values())), files=program.files)
