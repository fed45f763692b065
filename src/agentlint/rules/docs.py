"""A rule's page, from its docstring and its fixture. `explain`, the rules page and SARIF's help all show it."""

import inspect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agentlint.rules.fixtures import FIRST_HOST, Fixture, Side
from agentlint.rules.registry import OPT_IN, Rule
from agentlint.source import Source, printable

_LANGUAGES = {"md": "markdown", "json": "json", "sh": "sh", "py": "python", "toml": "toml", "js": "js"}
TITLES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "enact": "Enact",
    "opencode": "OpenCode",
    "copilot": "Copilot CLI",
    "gemini": "Gemini CLI",
}


class Example(NamedTuple):
    path: str
    text: str
    """Empty where the path, or a note in it, is the whole point."""


class Page:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.fixture = Fixture.of(rule.id, rule.host or FIRST_HOST)
        self.host_title = TITLES[self.fixture.host]
        summary, *reason = (" ".join(part.split()) for part in (inspect.getdoc(rule.check) or "").split("\n\n"))
        self.summary = summary
        self.reason = reason

    @property
    def facts(self) -> str:
        rule = self.rule
        words = [rule.severity.value, f"group `{rule.group}`"]
        if rule.group in OPT_IN:
            words.append("off unless selected")
        if rule.fixable:
            words.append("has a fix")
        return ", ".join(words)

    @property
    def evidence(self) -> str:
        if observed := self.fixture.observed:
            return f"observed on {self.host_title} {observed['version']}"
        if documented := self.fixture.documented:
            return f"documented in {documented['source']}"
        return f"agentlint's own judgement, which claims nothing about {self.host_title}"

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


def by_group(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    """In the order in which rules are listed: the groups that are off by default come last."""
    groups: dict[str, list[Rule]] = {}
    for rule in sorted(rules, key=lambda rule: (rule.group in OPT_IN, rule.group)):
        groups.setdefault(rule.group, []).append(rule)
    return groups


def reference(rules: Sequence[Rule]) -> str:
    """The text of `docs/rules.md`: Claude Code's rules by group, then those of each other host."""
    sections = by_group(rule for rule in rules if rule.host in (None, FIRST_HOST))
    for host, title in TITLES.items():
        if host != FIRST_HOST:
            sections[title] = [rule for rule in rules if rule.host == host]
    lines = [
        "# Rules\n",
        "<!-- Written by `agentlint rules --format markdown > docs/rules.md`. -->\n",
        "`agentlint explain RULE` adds a bad and a good example. An *observed* rule is replayed against its host by",
        "the [conformance suite](conformance.md), a *documented* one rests on the linked page, and our *own* rules",
        f"claim nothing about the host. The groups `{'` and `'.join(OPT_IN)}` run only when selected.",
        "The rules of [other hosts](hosts.md) come last. Where the fault is the same, so is the id.",
    ]
    for title, listed in sections.items():
        if listed:
            lines += [f"\n## {title}\n", "| Rule | Severity | Evidence | What it finds |", "| --- | --- | --- | --- |"]
            lines += (_row(Page(rule)) for rule in listed)
    return "\n".join(lines) + "\n"


def _row(page: Page) -> str:
    rule, fixture = page.rule, page.fixture
    evidence = f"observed, {fixture.observed['version']}" if fixture.observed else fixture.evidence
    evidence = f"[documented]({fixture.documented['source']})" if fixture.documented else evidence
    name = f"[`{rule.id}`](../tests/fixtures/{fixture.name})"
    severity = f"{rule.severity}, fix" if rule.fixable else rule.severity
    text = " ".join([f"**{page.summary}**", *page.reason]).replace("|", "\\|")
    return f"| {name} | {severity} | {evidence} | {text} |"
