"""OpenCode's `permission` and `tools` as one list of rules, of which the last that matches wins."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from agentlint.syntax.node import Node

DENY, ASK, INHERIT, ALLOW = "deny", "ask", "inherit", "allow"
LOOSENESS = {DENY: 0, ASK: 1, INHERIT: 2, ALLOW: 3}
"""What an agent inherits may be any of the three, since the user's own configuration has a say."""
MAX_COMPARED = 400
"""Past so many rules, no rule is compared with every other."""


class OpenCodeRule(NamedTuple):
    """`tool` and `pattern` may hold `*` and `?`. `node` is None for one of OpenCode's own."""

    tool: str
    pattern: str
    action: str
    node: Node | None = None

    @property
    def text(self) -> str:
        return self.tool if self.pattern == "*" else f"{self.tool}({self.pattern})"

    @property
    def is_in_a_map(self) -> bool:
        """Whether it is written as one of a tool's patterns."""
        return self.node is not None and self.node.pointer[-3:] == ("permission", self.tool, self.pattern)

    def covers(self, other: "OpenCodeRule") -> bool:
        """Whether it matches every call that the other does."""
        return covers(self.tool, other.tool) and covers(self.pattern, other.pattern)

    def may_overlap(self, other: "OpenCodeRule") -> bool:
        return _may_overlap(self.tool, other.tool) and _may_overlap(self.pattern, other.pattern)


def covers(pattern: str, other: str) -> bool:
    """A final ` *` is optional, so `git *` matches `git` too."""
    if pattern in ("*", other):
        return True
    if ("*" not in pattern and "?" not in pattern) or ("?" in pattern and "*" in other):
        return False
    return any(fnmatchcase(other, each.replace("[", "[[]")) for each in {pattern, pattern.removesuffix(" *")})


def _may_overlap(one: str, other: str) -> bool:
    first, second = (re.split(r" ?[*?]", pattern, maxsplit=1)[0] for pattern in (one, other))
    return (first != one and second.startswith(first)) or (second != other and first.startswith(second)) or one == other


def tool_of(switch: str) -> str:
    """The tool that a key of `tools` switches."""
    return "edit" if switch in ("write", "patch") else switch


def rules_in(fields: Node) -> list[OpenCodeRule]:
    """The rules of an agent or of a whole configuration. `permission` overrides `tools`."""
    by_tool: dict[str, list[OpenCodeRule]] = {}
    for switch in fields["tools"].entries:
        tool = tool_of(switch.key)
        by_tool[tool] = [OpenCodeRule(tool, "*", ALLOW if switch.value else DENY, switch)]
    permission = fields["permission"]
    if permission.text is not None:
        by_tool["*"] = list(_rules_for("*", permission))
    for entry in permission.entries:
        by_tool[entry.key] = list(_rules_for(entry.key, entry))
    return [rule for rules in by_tool.values() for rule in rules]


def _rules_for(tool: str, value: Node) -> Iterator[OpenCodeRule]:
    for node in value.entries if value.is_map else [value]:
        if node.text in (DENY, ASK, ALLOW):
            yield OpenCodeRule(tool, node.key if value.is_map else "*", str(node.text), node)


def merged(earlier: Sequence[OpenCodeRule], later: Sequence[OpenCodeRule]) -> list[OpenCodeRule]:
    """The rules of an agent that two files define. Maps are merged key by key, and anything else is replaced."""
    by_tool: dict[str, dict[str, OpenCodeRule]] = {}
    for rule in (*earlier, *later):
        patterns = by_tool.setdefault(rule.tool, {})
        if not (rule.is_in_a_map and next(iter(patterns.values()), rule).is_in_a_map):
            patterns.clear()
        patterns[rule.pattern] = rule
    return [rule for patterns in by_tool.values() for rule in patterns.values()]


def last_rules(rules: Sequence[OpenCodeRule], tools: Iterable[str]) -> Iterator[tuple[str, OpenCodeRule | None]]:
    """Each tool, with the last rule that is about it."""
    places = {rule.tool: index for index, rule in enumerate(rules)}
    wildcards = sorted((index for name, index in places.items() if "*" in name or "?" in name), reverse=True)
    for tool in tools:
        last = max(places.get(tool, -1), next((index for index in wildcards if covers(rules[index].tool, tool)), -1))
        yield tool, rules[last] if last >= 0 else None


def last_rule(rules: Sequence[OpenCodeRule], tool: str) -> OpenCodeRule | None:
    return next(last_rules(rules, [tool]))[1]


def removes(last: OpenCodeRule | None) -> bool:
    """Whether a tool's last rule denies it wholly, so that the model is not offered it."""
    return last is not None and last.pattern == "*" and last.action == DENY


def action_for(rules: Sequence[OpenCodeRule], tool: str, pattern: str = "*") -> str:
    call = OpenCodeRule(tool, pattern, INHERIT)
    return next((rule for rule in reversed(rules) if rule.covers(call)), call).action


def is_no_looser(old: Sequence[OpenCodeRule], new: Sequence[OpenCodeRule]) -> bool:
    """Whether it can be shown that no call gets a looser answer from the new rules.

    For that, wherever a new rule is looser than an old one, no call may be decided by both: they are apart, or one of
    the two lists has a later rule that takes all such calls.
    """
    if [rule[:3] for rule in old] == [rule[:3] for rule in new]:
        return True
    if len(old) + len(new) > MAX_COMPARED:
        return False
    old, new = ([OpenCodeRule("*", "*", INHERIT), *rules] for rules in (old, new))
    taken_in_old = [_last_covering(old, rule) for rule in new]
    taken_in_new = [_last_covering(new, rule) for rule in old]
    return all(
        taken_in_old[new_index] > old_index or taken_in_new[old_index] > new_index or not looser.may_overlap(stricter)
        for new_index, looser in enumerate(new)
        for old_index, stricter in enumerate(old)
        if LOOSENESS[looser.action] > LOOSENESS[stricter.action]
    )


def _last_covering(rules: Sequence[OpenCodeRule], covered: OpenCodeRule) -> int:
    return max(index for index, rule in enumerate(rules) if rule.covers(covered))
