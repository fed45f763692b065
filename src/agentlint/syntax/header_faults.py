"""Works out why a header was not found or does not parse, and what to change."""

import json
import re
from collections.abc import Collection, Iterator

from agentlint.finding import Fix, Problem, code
from agentlint.source import Edit, Source, Span
from agentlint.syntax import yaml
from agentlint.syntax.node import Cause, Fault, Node

_SEARCHED = 8192
PROSE_FIELDS = ("description", "when_to_use")
_KEY_LINE = r"(?m)^([\w-]+):(?:[ \t]+|(?=\r?$))"
_KEY_BUT_NO_SPEAKER = r"(?mi)^(?!user:|assistant:|context:|examples?:)[\w-]+:(\s|$)"
_FIELDS_THEN_PROSE = r"(?:---\s*\n)?(?:[\w-]+:.*\n(?:(?:[ \t]+\S|- ).*\n)*+)++(?=\r?\n(?![\w-]+:|\s))"
# A NUL, or what text copied from a page has in place of an indent or of the space after a key.
_ODD_CHARACTER = r"(?m)\0|^ *(?:-|[\w-]+:)?[\u00a0\u2000-\u200b\u202f\u3000]"
_STRAY = r"(?m)^(?![\s#\]}\"']|- |[\w .-]+:(\s|$))."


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
        return _unclosed(Span(source, 0, len(text)))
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


def _unclosed(header: Span) -> Fault:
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


def not_yaml(header: Span, first: int, last: int, fields: Collection[str]) -> Fault:
    """`first` is where strict YAML failed, and `last` where it failed after the repair pass."""
    source = header.source
    fix: Fix | None
    if re.search(r"(?m)^(--|\.\.\.)[ \t]*\r?$|^\r?\n#+ .*\n\r?\n[^\n:]+$", header.text):
        return _unclosed(header)
    if odd := re.compile(_ODD_CHARACTER).search(source.text, header.start, header.end):
        cause = f"the invisible character U+{ord(odd[0][-1]):04X} is not valid YAML here"
        return Fault(Cause.YAML, Span(source, odd.end() - 1, odd.end()), cause, "replace it with a plain space")
    last = min(last, header.start + len(header.text.rstrip()) - 1)
    line = source.line_at(last)
    key, value = _entry(header, last)
    if fault := _stray_line(header, line, fields):
        return fault
    if key and first != last and _parses(source.text[key.start : value.end]):
        trigger, _ = _entry(header, first)
        cause = f"this line is not valid YAML, and Claude Code's repair of it breaks {code(key.text)}"
        span = source.line_at(first)
        return Fault(Cause.YAML, span, cause, "quote the value", _quoting(span) if trigger else None)
    if not key:
        return Fault(Cause.YAML, line, "the frontmatter is not a YAML map", "write one `key: value` a line")
    name, text = code(key.text), value.text.rstrip()
    opening = Span(source, value.start, source.line_at(value.start).end)
    if text.startswith(('"', "'")):
        return _bad_quotes(name, opening, text, source.text[last : last + 2])
    if opening.text.strip() and not text.startswith(("[", "{", "|", ">")):
        if re.fullmatch(rf"[ \t]+({'|'.join(fields)}):.*", line.text):
            fix = Fix("remove the indent", (Edit(line.start, line.end - len(line.text.lstrip()), ""),))
            return Fault(Cause.YAML, line, "this key is indented, which is not valid YAML", "start it in column 1", fix)
        colon = re.search(r":(?=\s|$)", text)
        span = Span(source, value.start + colon.start(), value.start + colon.end()) if colon else opening
        cause = f"the unquoted {code(span.text[:1])} in {name} is not valid YAML"
        fix = as_block(_prose(header, value.start, fields) if key.text in PROSE_FIELDS else value)
        return Fault(Cause.YAML, span, cause, f"write `{key.text}: |` and indent the text below it", fix)
    if fix := _quoting(line):
        return Fault(
            Cause.YAML,
            Span(source, *fix.edits[0][:2]),
            f"this unquoted value in {name} is not valid YAML",
            "quote the value",
            fix,
        )
    return Fault(Cause.YAML, line, f"{name} is not valid YAML here", "check the indents, brackets and quotes")


def _entry(header: Span, offset: int) -> tuple[Span | None, Span]:
    """The top-level key at or above an offset, and its value up to the next key."""
    source, key, start = header.source, None, header.start
    for match in re.compile(_KEY_LINE).finditer(source.text, header.start, header.end):
        if match.start() > offset:
            return key, Span(source, start, match.start())
        key, start = Span(source, *match.span(1)), match.end()
    return key, Span(source, start, header.end)


def _stray_line(header: Span, failing: Span, fields: Collection[str]) -> Fault | None:
    """Text in column 1 that is no key: an `<example>` block, a wrapped sentence, or `key:value`."""
    source = header.source
    stray = re.compile(_STRAY).search(source.text, header.start, failing.end)
    if not stray:
        return None
    line = source.line_at(stray.start())
    if (glued := re.match(r"([\w-]+):", line.text)) and glued[1] in fields:
        fix = Fix("add the space", (Edit(line.start + glued.end(), line.start + glued.end(), " "),))
        return Fault(Cause.YAML, line, f"YAML needs a space after {code(glued[0])}", "add the space", fix)
    keys = [
        match for match in re.compile(_KEY_LINE).finditer(source.text, header.start, header.end) if match[1] in fields
    ]
    owner = next((match for match in reversed(keys) if match.start() < line.start), None)
    if not owner:
        return None
    value = _prose(header, owner.end(), fields)
    what = "an unindented `<example>` block" if line.text.startswith("<example") else "unindented text"
    is_prose = owner[1] in PROSE_FIELDS
    remedy = (
        f"write `{owner[1]}: |` and indent the text below it" if is_prose else "indent it, or move it into the body"
    )
    return Fault(
        Cause.YAML,
        line,
        f"{what} after {code(owner[1])} is not valid YAML",
        remedy,
        as_block(value) if is_prose else None,
    )


def _prose(header: Span, start: int, fields: Collection[str]) -> Span:
    """A value with the unindented text after it. A key past that text stays a key: it may be a misspelled `tools`."""
    text = header.source.text
    keys = re.compile(_KEY_LINE).finditer(text, start, header.end)
    end = next((match.start() for match in keys if match[1] in fields), header.end)
    last = max((stray.end() for stray in re.compile(_STRAY).finditer(text, start, end)), default=start)
    after = re.compile(_KEY_BUT_NO_SPEAKER).search(text, last, end)
    return Span(header.source, start, after.start() if after else end)


def _bad_quotes(name: str, line: Span, text: str, failing: str) -> Fault:
    def rewrite(title: str, new: str) -> Fix | None:
        return None if "\n" in text else Fix(title, (Edit(line.start, line.start + len(text), new),))

    if re.fullmatch(r"""("[^"]*"|'[^']*')(\s*,\s*("[^"]*"|'[^']*'|\w+))+""", text):
        return Fault(
            Cause.YAML,
            line,
            f"the quoted items of {name} are no YAML list",
            "put `[` and `]` around them",
            rewrite("add brackets", f"[{text}]"),
        )
    is_closed = len(text) > 1 and text[-1] == text[0]
    if "\n" in text and is_closed and re.search(r"\n\S", text):
        return Fault(
            Cause.YAML,
            line,
            f"the quoted {name} goes on without an indent, which is not valid YAML",
            "indent its other lines",
        )
    if text.count(text[0]) == 1:
        return Fault(Cause.YAML, line, f"the quote that opens {name} is never closed", "close it")
    content = text[1:-1].replace('\\"', '"') if is_closed else text
    fix = rewrite("quote the value", "'" + content.replace("'", "''") + "'")
    if text[0] == '"' and ("\\" in failing or (is_closed and '"' not in text[1:-1])):
        return Fault(
            Cause.YAML,
            line,
            f"a backslash in the double-quoted {name} is no YAML escape",
            "use single quotes, or double the backslash",
            fix,
        )
    return Fault(
        Cause.YAML,
        line,
        f"a quote inside {name} ends the value early, which is not valid YAML",
        "use the other kind of quote outside, or a `|` block",
        fix,
    )


def _quoting(line: Span) -> Fix | None:
    """Quotes the value on one line, if that line alone is not valid YAML."""
    match = re.fullmatch(r"\s*(?:(?:- +)?[\w-]+:|-) +(.*\S)\s*", line.text)
    if not match or _parses(line.text.strip()):
        return None
    quoted = json.dumps(match[1], ensure_ascii=False)
    return Fix("quote the value", (Edit(line.start + match.start(1), line.start + match.end(1), quoted),))


def as_block(value: Span) -> Fix | None:
    """Turns a top-level value and the lines after it into a `|` block. Comments at its end stay comments."""
    lines = value.text.split("\n")
    while len(lines) > 1 and (lines[-1].startswith("#") or not lines[-1].strip()):
        lines.pop()
    text = "\n".join(lines).rstrip()
    lines = [line.rstrip("\r") for line in text.split("\n")]
    if text.startswith(('"', "'")):
        return None
    if re.fullmatch(r"[|>][-+]?\s*|", lines[0]):
        lines = lines[1:]
    indent = min((len(line) - len(line.lstrip()) for line in lines[1:] if line.strip()), default=0)
    lines = [line.lstrip() if not number else line[indent:] for number, line in enumerate(lines)]
    block = value.source.newline.join(["|", *(f"  {line}" if line.strip() else "" for line in lines)])
    space = "" if value.source.text[value.start - 1] in " \t" else " "
    return Fix("make the value a block", (Edit(value.start, value.start + len(text), space + block),))


def _parses(text: str) -> bool:
    try:
        yaml.parse(text)
    except (yaml.YamlError, yaml.YamlLimitError):
        return False
    return True


def cut_at_hash(node: Node) -> Iterator[Problem]:
    """For a plain value that a ` #` ends early. A real comment has a space after its `#`."""
    value = node.extent
    rest = Span(value.source, value.end, value.source.line_at(value.end).end)
    if node.text and value.text == node.text and re.match(r" +#[^\s#]", rest.text):
        whole = json.dumps(value.text + rest.text.rstrip(), ensure_ascii=False)
        fix = Fix("quote the value", (Edit(value.start, rest.end, whole),), safe=True)
        message = f"` #` starts a comment, so the model never sees the rest of {code(node.key)}"
        yield Problem(rest.find(rest.text.strip()), message, "quote the value", fix=fix)
