"""A rule's page, from its docstring and its fixture. `explain`, the rules page and SARIF's help all show it."""

import inspect
from collections.abc import Iterable
from typing import NamedTuple

from agentlint.rules.fixtures import Fixture, Side
from agentlint.rules.registry import OPT_IN, Rule
from agentlint.source import Source, printable

_LANGUAGES = {"md": "markdown", "json": "json", "sh": "sh", "py": "python", "toml": "toml", "js": "js"}


class Example(NamedTuple):
    path: str
    text: str
    """Empty where the path, or a note in it, is the whole point."""


class Page:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.fixture = Fixture.of(rule.id)
        summary, *reason = (" ".join(part.split()) for part in (inspect.getdoc(rule.check) or "").split("\n\n"))
        self.summary = summary
        self.reason = reason

    @property
    def facts(self) -> str:
        rule = self.rule
        words = [rule.severity.value, f"group `{rule.group}`", *["off unless selected"] * (rule.group in OPT_IN)]
        return ", ".join(words + ["has a fix"] * rule.fixable)

    @property
    def evidence(self) -> str:
        if observed := self.fixture.observed:
            return f"observed on Claude Code {observed['version']}"
        if documented := self.fixture.documented:
            return f"documented in {documented['source']}"
        return "agentlint's own judgement, which claims nothing about Claude Code"

    def examples(self, side: Side) -> list[Example]:
        """The files in which one side differs from the other, and on the bad side the one with the finding."""
        files, others = self.fixture.files(side), self.fixture.files("good" if side == "bad" else "bad")
        shown = self.fixture.place.partition(":")[0] if side == "bad" else None
        links = self.fixture.setup.get(side, {}).get("links", {})
        found = [Example(f"{path}, a link to {target}", "") for path, target in links.items()]
        for path, file in files.items():
            if path == shown or path not in others or others[path].read_bytes() != file.read_bytes():
                lines = Source(path, file.read_bytes()).text.rstrip("\n").split("\n")
                found.append(Example(path, "\n".join(printable(line.expandtabs(4))[:200] for line in lines[:40])))
        return found

    def markdown(self) -> str:
        parts = [self.summary, *self.reason, f"Severity: {self.facts}. Evidence: {self.evidence}."]
        sides: tuple[Side, Side] = ("bad", "good")
        for side in sides:
            for path, text in self.examples(side):
                fence = "````" if "```" in text else "```"
                block = (
                    f":\n\n{fence}{_LANGUAGES.get(path.rpartition('.')[2], 'text')}\n{text}\n{fence}" if text else "."
                )
                parts.append(f"{side.title()}, `{path}`{block}")
        return "\n\n".join(parts)


def reference(rules: Iterable[Rule]) -> str:
    """The text of `docs/rules.md`."""
    groups: dict[str, list[Page]] = {}
    for rule in sorted(rules, key=lambda rule: (rule.group in OPT_IN, rule.group)):
        groups.setdefault(rule.group, []).append(Page(rule))
    lines = [
        "# Rules\n",
        "<!-- Written by `agentlint rules --format markdown > docs/rules.md`. -->\n",
        "`agentlint explain RULE` adds a bad and a good example. An *observed* rule is replayed against Claude Code by",
        "the [conformance suite](conformance.md), a *documented* one rests on the linked page, and our *own* rules",
        f"claim nothing about Claude Code. The groups `{'` and `'.join(OPT_IN)}` run only when selected.",
    ]
    for group, pages in groups.items():
        lines += [f"\n## {group}\n", "| Rule | Severity | Evidence | What it finds |", "| --- | --- | --- | --- |"]
        lines += map(_row, pages)
    return "\n".join(lines) + "\n"


def _row(page: Page) -> str:
    rule, fixture = page.rule, page.fixture
    evidence = f"observed, {fixture.observed['version']}" if fixture.observed else fixture.evidence
    evidence = f"[documented]({fixture.documented['source']})" if fixture.documented else evidence
    name = f"[`{rule.id}`](../tests/fixtures/{rule.id})"
    text = " ".join([f"**{page.summary}**", *page.reason]).replace("|", "\\|")
    return f"| {name} | {rule.severity}{', fix' * rule.fixable} | {evidence} | {text} |"
