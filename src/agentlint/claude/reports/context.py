"""The output of `context`. It gives sizes, names and reasons, and none of the files' text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentlint.claude.instructions.file import length
from agentlint.claude.instructions.skill_listing import SkillEntry
from agentlint.claude.instructions.survey import SentText, Survey
from agentlint.claude.layout.plugins import Plugin
from agentlint.credentials import mask
from agentlint.finding import count
from agentlint.output.json import dump
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal, width_of
from agentlint.project.document import Document

_BAR = 16
_MOST_ROWS = 12
_WIDEST_NAME = 44


class Row(NamedTuple):
    name: str
    characters: int
    note: str = ""


class Chart(NamedTuple):
    title: str
    characters: int
    rows: list[Row]
    note: str = ""


def _agents_size(survey: Survey) -> int:
    return max(sum(entry.characters + 1 for entry in survey.agents) - 1, 0)


def _total(survey: Survey) -> int:
    """What is sent at the start."""
    files = sum(part.characters for part in (*survey.instructions, *survey.prompts) if part.when == "start")
    return files + _agents_size(survey) + (survey.skills.characters if survey.skills else 0)


def _tokens(survey: Survey) -> int:
    return round(_total(survey) / int(survey.limits.facts["characters_per_token"]))


def _plugin_of(document: Document | None) -> str | None:
    return document.scope.name if document and isinstance(document.scope, Plugin) else None


def _plugin_sizes(survey: Survey) -> Counter[str]:
    sizes = [(entry.document, entry.characters) for entry in survey.agents]
    sizes += [(entry.document, length(entry.line)) for entry in (survey.skills.entries if survey.skills else ())]
    if survey.style:
        sizes.append((survey.style.document, length(survey.style.text)))
    totals: Counter[str] = Counter()
    for document, characters in sizes:
        if name := _plugin_of(document):
            totals[name] += characters
    return totals


def _part_json(part: SentText) -> dict[str, object]:
    return {**part._asdict(), "path": shown_path(part.path), "reason": mask(part.reason)}


def _entry_json(name: str, characters: int, document: Document | None) -> dict[str, object]:
    path = document and shown_path(document.path)
    return {"name": mask(name), "characters": characters, "path": path, "plugin": _plugin_of(document)}


def _skills_json(entries: Sequence[SkillEntry]) -> list[dict[str, object]]:
    return [_entry_json(entry.name, length(entry.line), entry.document) for entry in entries]


def context_json(survey: Survey) -> str:
    skills = survey.skills
    report = {
        "model": survey.limits.model,
        "agent": survey.agent_name,
        "characters": _total(survey),
        "estimated_tokens": _tokens(survey),
        "instructions": [_part_json(part) for part in survey.instructions],
        "left_out": [{"path": shown_path(path), "reason": mask(why)} for path, why in survey.left_out.items()],
        "prompts": [_part_json(part) for part in survey.prompts],
        "style": survey.style_name,
        "agents": {"characters": _agents_size(survey), "entries": [_entry_json(*entry) for entry in survey.agents]},
        "skills": {
            "characters": skills.characters if skills else 0,
            "budget": survey.limits.skill_budget,
            "name_only": [entry.name for entry in skills.entries if not entry.text] if skills else [],
            "entries": _skills_json(skills.entries if skills else []),
            "on_touch": _skills_json(survey.later_skills),
            "left_out": [{"name": name, "reason": mask(why)} for name, why in survey.unlisted_skills.items()],
        },
        "plugins": [{"name": name, "characters": size} for name, size in _plugin_sizes(survey).most_common()],
    }
    return dump(report)


def _files_section(title: str, parts: Sequence[SentText]) -> Chart:
    rows = [Row(shown_path(part.path), part.characters, part.reason) for part in parts]
    return Chart(title, sum(row.characters for row in rows), rows)


def _with_built_ins(rows: list[Row], built_in: list[int]) -> list[Row]:
    return [*rows, Row(f"{len(built_in)} built in", sum(built_in))] if built_in else rows


def _start_sections(survey: Survey) -> Iterator[Chart]:
    yield _files_section("Instructions", [part for part in survey.instructions if part.when == "start"])
    yield _files_section("Prompts", survey.prompts)
    rows = [Row(entry.name, entry.characters) for entry in survey.agents if entry.document]
    built_in = [entry.characters for entry in survey.agents if not entry.document]
    yield Chart("Agent listing", _agents_size(survey), _with_built_ins(rows, built_in))
    if skills := survey.skills:
        rows = [
            Row(each.name, length(each.line), "" if each.text else "name only")
            for each in skills.entries
            if each.document
        ]
        built_in = [length(each.line) for each in skills.entries if not each.document]
        note = f"{skills.wanted_width / max(skills.budget, 1):.0%} of its budget of {skills.budget:,} columns"
        yield Chart("Skill listing", skills.characters, _with_built_ins(rows, built_in), note)


def _touch_section(survey: Survey) -> Chart:
    files = _files_section("", [part for part in survey.instructions if part.when == "touch"])
    rows = [
        *files.rows,
        *(Row(each.name, length(each.line), "joins the skill listing") for each in survey.later_skills),
    ]
    return Chart("Added by --touch", sum(row.characters for row in rows), rows)


def _section_lines(section: Chart, largest: int, terminal: Terminal, *, is_whole: bool) -> list[Line]:
    rows = sorted(section.rows, key=lambda row: -row.characters)
    if not is_whole and len(rows) > _MOST_ROWS + 1:
        rest = rows[_MOST_ROWS:]
        rows[_MOST_ROWS:] = [Row(f"{len(rest)} more", sum(row.characters for row in rest), "--all lists them")]
    width = min(max((width_of(row.name) for row in rows), default=0), _WIDEST_NAME)

    def measured(characters: int, style: str) -> Line:
        bar = "█" * max(round(_BAR * characters / largest), 1) if characters else ""
        return [(f"{characters:>9,} ", ""), (bar, style), (" " * (_BAR + 1 - len(bar)), "")]

    def noted(lead: Line, note: str) -> list[Line]:
        return terminal.wrap([*lead, ("  ", "")], mask(note), "dim", indent=_BAR + 15) if note else [lead]

    lines: list[Line] = [[], *noted([*measured(section.characters, "cyan"), (section.title, "bold")], section.note)]
    for row in rows:
        name = mask(row.name) + (" " * (width - width_of(row.name)) if row.note else "")
        lines += noted([*measured(row.characters, "dim"), (f"  {name}", "")], row.note)
    return lines


def _left_out_lines(survey: Survey, terminal: Terminal, *, is_whole: bool) -> list[Line]:
    reasons = [(shown_path(path), reason) for path, reason in survey.left_out.items()]
    reasons += [(f"/{name}", reason) for name, reason in survey.unlisted_skills.items()]
    if survey.skills and (cut := survey.skills.cut):
        reasons.insert(0, (f"the text of {count(len(cut), 'skill')}", "the listing is over its budget"))
    reasons.sort(key=lambda pair: pair[1].startswith(("it waits", "it has")))  # What is by design comes last.
    shown = reasons if is_whole or len(reasons) <= 2 * _MOST_ROWS else reasons[: 2 * _MOST_ROWS - 1]
    lines: list[Line] = [[], [("Left out", "bold")]] if reasons else []
    for name, reason in shown:
        lines += terminal.wrap([(f"  {mask(name)}", ""), (": ", "")], mask(reason), "dim", indent=4)
    if len(shown) < len(reasons):
        lines.append([(f"  {len(reasons) - len(shown)} more: --all lists them", "dim")])
    return lines


def context_text(survey: Survey, terminal: Terminal, *, is_whole: bool) -> str:
    who = f"The agent {survey.agent_name}" if survey.agent_name else "The main conversation"
    model = "the default model" if survey.limits.model == "default" else survey.limits.model
    summary = (
        f"{who} starts with {_total(survey):,} characters on {model}, an estimated {_tokens(survey):,} tokens. "
        "That is without Claude Code's own prompt and tools."
    )
    sections = sorted((each for each in _start_sections(survey) if each.rows), key=lambda each: -each.characters)
    if plugins := _plugin_sizes(survey):
        rows = [Row(name, size) for name, size in plugins.items()]
        sections.append(Chart("Plugins", plugins.total(), rows, "their share of the above"))
    if survey.touched:
        sections.append(_touch_section(survey))
    largest = max((section.characters for section in sections), default=0)
    lines = terminal.wrap([], summary)
    for section in sections:
        lines += _section_lines(section, largest, terminal, is_whole=is_whole)
    return terminal.render([*lines, *_left_out_lines(survey, terminal, is_whole=is_whole)])
