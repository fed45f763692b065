"""The output of `rules` and `explain`."""

import json
from collections.abc import Iterable

from agentlint.output.terminal import Line, Terminal
from agentlint.report.excerpt import STYLES
from agentlint.rules.docs import Page
from agentlint.rules.fixtures import Side
from agentlint.rules.registry import OPT_IN, Rule


def rules_json(rules: Iterable[Rule]) -> str:
    rows = [
        {
            "id": rule.id,
            "group": rule.group,
            "severity": rule.severity,
            "default": rule.group not in OPT_IN,
            "fixable": rule.fixable,
            "summary": (page := Page(rule)).summary,
            "evidence": page.fixture.evidence,
            "observed_on": (page.fixture.observed or {}).get("version"),
            "documented_in": (page.fixture.documented or {}).get("source"),
        }
        for rule in rules
    ]
    return json.dumps({"rules": rows}, indent=2) + "\n"


def rules_text(rules: Iterable[Rule], terminal: Terminal) -> str:
    lines: list[Line] = []
    group = None
    for rule in sorted(rules, key=lambda rule: (rule.group in OPT_IN, rule.group)):
        if rule.group != group:
            lines += [[]] * bool(group) + [
                [(rule.group, "bold"), (" (off unless selected)" * (rule.group in OPT_IN), "")]
            ]
            group = rule.group
        lead = [(f"  {rule.id:<32}", ""), (f"{rule.severity:<8}", STYLES[rule.severity])]
        lines += terminal.wrap(lead, Page(rule).summary)
    return terminal.render(lines)


def explanation(rule: Rule, terminal: Terminal) -> str:
    page = Page(rule)
    lines: list[Line] = [[(rule.id, "bold"), (f" ({page.facts})", "")]]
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
    return terminal.render(lines)
