"""Whether one rule matches everything that another does. It errs towards "no"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from agentlint.claude.permissions import patterns
from agentlint.claude.permissions.paths import anchored, deciding
from agentlint.claude.permissions.policy import PermissionEntry

ANY = "\x01"
"""Stands for a wildcard in a sample. Only another wildcard matches it."""
_GRAM = 6


def _grams(text: str, size: int) -> set[str]:
    return {text[start : start + size] for start in range(len(text) - size + 1)}


def _needed_grams(entry: PermissionEntry) -> set[str]:
    """Stretches that occur in whatever the rule matches."""
    rule = entry.rule
    text = rule.tool if rule.is_whole_tool else re.split(r"[\[\\]", rule.pattern)[0].removeprefix("domain:")
    pieces = (piece.strip(".") for piece in re.split(r"[*?/!~:\s]", text[:200].lower()))
    return {gram for piece in pieces if piece for gram in _grams(piece, min(len(piece), _GRAM))}


class Coverage:
    """Rules filed under their rarest stretch of text, so that a look-up meets few of them however many there are."""

    def __init__(self, entries: Iterable[PermissionEntry]) -> None:
        self._entries = list(entries)
        needed = [_needed_grams(entry) for entry in self._entries]
        counts = Counter(gram for grams in needed for gram in grams)
        self._filed: defaultdict[str, list[int]] = defaultdict(list)
        seen = set()
        for number, (entry, grams) in enumerate(zip(self._entries, needed, strict=True)):
            if (key := (entry.rule.text, entry.effect, entry.origin)) not in seen:
                seen.add(key)
                self._filed[min(grams, key=lambda gram: (counts[gram], -len(gram), gram), default="")].append(number)
        self._sizes = set(map(len, self._filed))

    def near(self, text: str) -> list[PermissionEntry]:
        """In order, the rules that might match a text."""
        keys = {gram for size in self._sizes for gram in _grams(text.lower(), size) if gram in self._filed}
        return [self._entries[number] for number in sorted(number for key in keys for number in self._filed[key])]

    @cached_property
    def _has_exceptions(self) -> set[tuple[str, str]]:
        return {(one.effect, one.rule.name) for one in self._entries if one.rule.pattern.startswith("!")}

    def covering(self, narrow: PermissionEntry) -> Iterator[PermissionEntry]:
        for wide in self.near(f"{narrow.rule.tool}__ {narrow.rule.pattern}"):
            is_certain = wide.rule.is_whole_tool or (wide.effect, wide.rule.name) not in self._has_exceptions
            if wide is not narrow and is_certain and _covers(wide, narrow):
                yield wide


def _covers(wide: PermissionEntry, narrow: PermissionEntry) -> bool:
    outer, inner = wide.rule, narrow.rule
    is_path = inner.tool in ("Read", "Edit") and not inner.is_whole_tool
    blocks_edits = wide.effect == "deny" and outer.tool == "Read" and inner.tool in ("Edit", "Write")
    if outer.is_whole_tool:
        if (is_path and inner.tool == "Edit") or (wide.effect == "allow" and outer.tool in ("Read", "Edit", "Write")):
            # `Edit(path)` also speaks for Write, and `Read(*)` stops at the working directories.
            return blocks_edits or (outer.tool == inner.tool and outer.content == inner.content)
        is_server = inner.name.startswith("mcp__") and inner.name.count("__") == 1
        sample = inner.tool.replace("*", ANY)
        return blocks_edits or patterns.names_tool(outer, f"{sample}__{ANY}" if is_server else sample)
    if inner.is_whole_tool or not (outer.tool == inner.tool or (blocks_edits and is_path)):
        return False
    if is_path:
        return _covers_path(wide, narrow)
    return _covers_pattern(wide, narrow)


def _covers_pattern(wide: PermissionEntry, narrow: PermissionEntry) -> bool:
    """Both are for one tool, and have a pattern that is no path."""
    outer, inner = wide.rule, narrow.rule
    if inner.tool == "Bash":
        command, own = patterns.CommandPattern(outer.pattern), patterns.CommandPattern(inner.pattern)
        if narrow.effect == "ask" and wide.effect == "deny" and own.literal not in (None, command.literal):
            return False  # An ask rule that spells the command out is tried before a deny rule's wildcard.
        return all(command.matches(ANY.join(form)) for form in own.forms or [[inner.pattern]])
    if inner.tool == "WebFetch":
        host = inner.pattern.removeprefix("domain:").replace("*", ANY)
        hosts = (host, f"{ANY}.{host}") if host.startswith(ANY) else (host,)
        return all(patterns.matches_host(outer.pattern, sample) for sample in hosts)
    if inner.tool == "Skill" and not outer.parameter:
        return patterns.matches_skill(outer.pattern, re.sub(r"[ :]\*$", ANY, inner.pattern.removeprefix("/")))
    return outer.pattern == inner.pattern


def samples(entry: PermissionEntry) -> list[str]:
    """Paths from a rule's anchor that stand for all that it matches."""
    pattern = anchored(entry)[1].removeprefix("!")
    if "/" not in pattern.rstrip("/"):
        pattern = f"**/{pattern}"
    if pattern.endswith("/") or entry.rule.pattern.endswith("/**"):
        pattern = f"{pattern.rstrip('/')}/*"
    pattern = pattern.lstrip("/")
    forms = (pattern.replace("**/", ""), pattern.replace("**/", "*/*/"))
    return [re.sub(r"\\(.)|\*+|\?|\[[^\]]{0,99}\]", lambda found: found[1] or ANY, form) for form in forms]


def _covers_path(wide: PermissionEntry, narrow: PermissionEntry) -> bool:
    (outer_anchor, pattern), (inner_anchor, own) = anchored(wide), anchored(narrow)
    if (outer_anchor or "/") != (inner_anchor or "/") or own.startswith("!"):
        return False
    if pattern == own:
        return True
    return not re.search(r"[?\[]", pattern) and all(deciding([(pattern, wide)], path) for path in samples(narrow))
