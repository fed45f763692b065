"""Which holder of one state is which of the other, across moves and renames."""

from collections.abc import Callable, Hashable, Iterator, Sequence

from agentlint import paths
from agentlint.capabilities.records import Holder
from agentlint.project.files import Files

Pair = tuple[Holder | None, Holder | None]


def pairs(before: Sequence[Holder], after: Sequence[Holder]) -> Iterator[Pair]:
    """By name and path, then by name, by path, by prompt, and last by what they allow."""
    moved = _moved_projects(before, after)

    def family(holder: Holder) -> Hashable:
        """A plugin's definitions have its name in theirs, wherever its folder is."""
        scope = holder.scope
        if scope.is_plugin:
            realm = "plugin"
        elif scope.is_collection:
            realm = "collection"
        else:
            realm = moved.get(scope.root, scope.root)
        return holder.host, "skill" if holder.kind == "command" else holder.kind, realm

    keys: list[Callable[[Holder], Hashable]] = [
        lambda holder: (holder.name, holder.document.path, holder.can_act),
        lambda holder: (holder.name, holder.can_act),
        lambda holder: (holder.name, holder.document.path),
        lambda holder: holder.name,
        lambda holder: holder.document.path,
        _prompt,
        _profile,
    ]
    olds, news = list(before), list(after)
    for key in keys:
        waiting: dict[Hashable, list[Holder]] = {}
        for old in reversed(olds):
            waiting.setdefault((family(old), key(old)), []).append(old)
        unpaired = []
        for new in news:
            if same := waiting.get((family(new), key(new))):
                yield same.pop(), new
            else:
                unpaired.append(new)
        olds, news = [old for same in waiting.values() for old in reversed(same)], unpaired
    yield from ((old, None) for old in olds)
    yield from ((None, new) for new in news)


def _prompt(holder: Holder) -> Hashable:
    """A holder without one is like no other."""
    header = holder.document.frontmatter if holder.kind in ("agent", "skill", "command") else None
    return (header and header.body and header.body.text.strip()) or holder


def _profile(holder: Holder) -> Hashable:
    """One that goes while another with the same powers comes may as well have been renamed."""
    tools = frozenset(holder.tools.decided.items()) if holder.tools else None
    return holder.can_act, tools, frozenset(ability.identity for ability in holder.abilities)


def _moved_projects(before: Sequence[Holder], after: Sequence[Holder]) -> dict[str, str]:
    """For each folder that is gone, the new one that holds the same files."""
    if not (before and after):
        return {}
    arrived = {shape: root for root, shape in _only_here(after, before[0].scope.files).items()}
    return {
        root: arrived[shape] for root, shape in _only_here(before, after[0].scope.files).items() if shape in arrived
    }


def _only_here(holders: Sequence[Holder], other: Files) -> dict[str, frozenset[str]]:
    scopes = {holder.scope for holder in holders if not holder.scope.is_plugin}
    return {
        scope.root: frozenset(paths.relative(document.path, scope.root) for document in scope.documents)
        for scope in scopes
        if not other.entries(scope.root)
    }
