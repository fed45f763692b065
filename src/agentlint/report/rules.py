"""The output of `rules` and `explain`. An id comes as the rules that the hosts declare under it; the first leads."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from agentlint.output.terminal import Line, Terminal
from agentlint.report.excerpt import STYLES
from agentlint.rules.docs import Page, by_group
from agentlint.rules.fixtures import Side
from agentlint.rules.registry import OPT_IN, Rule


def rules_json(ids: Iterable[Sequence[Rule]]) -> str:
    rows = [_row(first) | {"other_hosts": [_row(rule) for rule in others]} for first, *others in ids]
    return json.dumps({"rules": rows}, indent=2) + "\n"


def _row(rule: Rule) -> dict[str, Any]:
    page = Page(rule)
    return {
        "id": rule.id,
        "host": page.fixture.host,
        "any_host": rule.host is None,
        "group": rule.group,
        "severity": rule.severity,
        "default": rule.group not in OPT_IN,
        "fixable": rule.fixable,
        "summary": page.summary,
        "evidence": page.fixture.evidence,
        "observed_on": (page.fixture.observed or {}).get("version"),
        "documented_in": (page.fixture.documented or {}).get("source"),
    }


def rules_text(ids: Iterable[Sequence[Rule]], terminal: Terminal) -> str:
    lines: list[Line] = []
    for group, rules in by_group(rules[0] for rules in ids).items():
        if lines:
            lines.append([])
        lines.append([(group, "bold"), (" (off unless selected)" if group in OPT_IN else "", "")])
        for rule in rules:
            lead = [(f"  {rule.id:<32}", ""), (f"{rule.severity:<8}", STYLES[rule.severity])]
            lines += terminal.wrap(lead, Page(rule).summary)
    return terminal.render(lines)


def explanation(rules: Sequence[Rule], terminal: Terminal) -> str:
    page, *others = map(Page, rules)
    lines: list[Line] = [[(page.rule.id, "bold"), (f" ({page.facts})", "")]]
    for paragraph in (page.summary, *page.reason, f"Evidence: {page.evidence}."):
        lines += [[], *terminal.wrap([], paragraph)]
    sides: dict[Side, str] = {"bad": "bold red", "good": "bold green"}
    for side, style in sides.items():
        for path, text in page.examples(side):
            lines += [
                [],
                [(f"{side.title()}: ", style), (path, "")],
                *([(f"  {row}", "")] for row in text.splitlines()),
            ]
        if side == "bad":
            lines += [[], *terminal.wrap([("Finding: ", "bold")], page.fixture.message, indent=2)]
    for other in others:
        lead = [(f"In {other.host_title} ", "bold"), (f"({other.rule.severity}, --host {other.rule.host}): ", "")]
        lines += [[], *terminal.wrap(lead, other.fixture.message, indent=2)]
    return terminal.render(lines)
