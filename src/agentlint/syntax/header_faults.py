"""Works out why a header was not found or ends too soon, and what to change."""

import re
from collections.abc import Collection

from agentlint.finding import Fix, code
from agentlint.source import Edit, Source, Span
from agentlint.syntax.node import Cause, Fault

_SEARCHED = 8192
_FIELDS_THEN_PROSE = r"(?:---\s*\n)?(?:[\w-]+:.*\n(?:(?:[ \t]+\S|- ).*\n)*+)++(?=\r?\n(?![\w-]+:|\s))"


def not_found(source: Source, fields: Collection[str]) -> Fault:
    text, first = source.text[:_SEARCHED], source.first_line
    fix: Fix | None
    if not source.encoding.startswith("utf-8"):
        return Fault(Cause.ENCODING, first, f"the file is {source.encoding[:6].upper()}, not UTF-8", "save it as UTF-8")
    if text.startswith("\ufeff"):
        fix = Fix("remove the second byte order mark", (Edit(0, 1, ""),))
        return Fault(
            Cause.ENCODING, first, "two byte order marks hide the frontmatter", "save the file with one or none", fix
        )
    if re.match(r"---[ \t]*\r(?!\n)", text):
        return Fault(
            Cause.ENCODING, first, "lines end in a bare CR, which hides the frontmatter", "save it with LF or CRLF"
        )
    # The first field, with the fence above it if there is one.
    pattern = (
        rf"(?m)^(?:([ \t]*)([-+\u2013\u2014]+.*?)\r?\n(?:[ \t]*(?:#.*)?\r?\n){{0,9}})?(?:{'|'.join(fields)}) ?[:=]"
    )
    has_field = re.search(rf"\n(?:{'|'.join(fields)}) ?[:=]", f"\n{text}")  # Far quicker, and most files have none.
    field = re.search(pattern, text) if has_field else None
    if re.match(r"---[ \t]*\r?\n", text) and (field or "---" not in text[3:]):
        return unclosed(Span(source, 0, len(text)))
    if field and field[2]:
        fence = Span(source, *field.span(2))
        if field[2].rstrip() == "---" and _is_preamble(text[: fence.start]):
            return _not_first(fence)
        if not field.start():
            fix = Fix("write `---`", (Edit(0, fence.end, "---"),)) if fence.text.startswith("-") else None
            return Fault(
                Cause.HEADER_NOT_FIRST,
                fence,
                f"{code(fence.text)} does not open frontmatter",
                "write YAML between two lines of `---`",
                fix,
            )
    if field and not field.start():
        return Fault(
            Cause.HEADER_NOT_FIRST, first, "the fields have no `---` above them", "put them between two lines of `---`"
        )
    return Fault(Cause.NO_HEADER, first, "the file has no frontmatter")


def _is_preamble(text: str) -> bool:
    """Whether the text is a licence, a title or the like, and no page that goes on to show a header as an example."""
    text = re.sub(r"(?s)<!--.*?-->", "", text).strip()
    return text.count("\n") < 5 and "```" not in text[1:]


def _not_first(fence: Span) -> Fault:
    source = fence.source
    above = source.text[: fence.start]
    closer = re.compile(r"(?m)^---[ \t]*\r?\n").search(source.text, fence.end)
    fix = None
    if closer and "```" not in above:
        moved = (Edit(closer.end(), closer.end(), above.rstrip(" \t")),) if above.strip() else ()
        fix = Fix("move the header to line 1", (Edit(0, fence.start, ""), *moved))
    what = "text" if above.strip() else "blank space"
    return Fault(
        Cause.HEADER_NOT_FIRST,
        source.line(1),
        f"{what} before the opening `---` hides the frontmatter",
        "make `---` the very first line",
        fix,
    )


def unclosed(header: Span) -> Fault:
    source, fix = header.source, None
    if near := re.compile(r"(?m)^(--|\.\.\.|\u2014-?)(?=[ \t]*\r?$)").search(source.text, header.start, header.end):
        fix = Fix("close the header with `---`", (Edit(*near.span(), "---"),))
    elif fields := re.match(_FIELDS_THEN_PROSE, header.text):
        end = header.start + fields.end()
        fix = Fix("close the header with `---`", (Edit(end, end, f"---{source.newline}"),))
    return Fault(
        Cause.HEADER_UNCLOSED, source.line(1), "the frontmatter is never closed", "end it with a line of `---`", fix
    )


def cut_short(fence: Span) -> Fault:
    return Fault(
        Cause.HEADER_CUT,
        fence,
        "the frontmatter ends at this `---`",
        "remove it: the first `---` closes the header, even inside a value",
    )
