"""Allow rules that grant far more than they seem to, or nothing at all."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.permissions import PermissionEntry
from agentlint.claude.permissions.coverage import Coverage
from agentlint.claude.permissions.remedies import needs_no_rule
from agentlint.claude.permissions.rules.reach import rules_on
from agentlint.claude.settings.settings import Settings
from agentlint.finding import Label, Problem, code
from agentlint.rules.registry import WARNING, hardening, style


@hardening("allows-any-command", WARNING)
def allows_any_command(own: Settings) -> Iterator[Problem]:
    """An allow rule amounts to all of Bash.

    An interpreter or a runner with a wildcard runs anything, and deny rules do not see inside `bash -c` or `npx`.
    """
    for entry, node in rules_on(own, "Bash"):
        pattern = entry.rule.pattern
        if entry.effect != "allow":
            continue
        if entry.rule.is_whole_tool or pattern.startswith("*"):
            yield Problem(
                node.span, f"{entry} lets any program run unasked", "allow the commands that the project needs"
            )
        elif (
            pattern.endswith("*")
            and (runner := pattern.rstrip(" :*")) in facts.load("settings")["rules"]["run_anything"]
        ):
            yield Problem(
                node.span, f"{entry} lets anything run unasked through {code(runner)}", "name the script or package"
            )
        elif re.match(r"git \* \w", pattern):
            message = f"{entry} also matches options such as `-c`, with which git runs any program"
            yield Problem(node.span, message, "put the subcommand before the `*`")


@style("redundant-allow-rule", WARNING)
def redundant_allow_rule(own: Settings) -> Iterator[Problem]:
    """An allow rule changes nothing: a wider one covers it, or what it names needs no rule."""
    allowed = [entry for entry in own.sound if entry.effect == "allow"]
    coverage = Coverage(allowed)
    for entry in allowed:
        if entry.span and needs_no_rule(entry.rule):
            yield Problem(entry.span, f"{entry} changes nothing: this needs no rule", "remove it")
        elif entry.span and (wide := _wider(entry, coverage)) and wide.span:
            message = f"{entry} changes nothing: {wide} covers it"
            yield Problem(entry.span, message, "remove it", [Label(wide.span, "covers it")])


def _wider(entry: PermissionEntry, coverage: Coverage) -> PermissionEntry | None:
    """Of two rules that cover each other, the first counts as the wider."""
    for wide in coverage.covering(entry):
        if (wide.span and entry.span and wide.span.start < entry.span.start) or entry not in coverage.covering(wide):
            return wide
    return None
