"""Works out why a header is not valid YAML, and what to change."""

import json
import re
from collections.abc import Collection

from agentlint.finding import Fix, code
from agentlint.source import Edit, Span
from agentlint.syntax import yaml
from agentlint.syntax.header_faults import unclosed
from agentlint.syntax.header_values import PROSE_FIELDS, as_block
from agentlint.syntax.node import Cause, Fault

_KEY_LINE = r"(?m)^([\w-]+):(?:[ \t]+|(?=\r?$))"
_KEY_BUT_NO_SPEAKER = r"(?mi)^(?!user:|assistant:|context:|examples?:)[\w-]+:(\s|$)"
# A NUL, or what text copied from a page has in place of an indent or of the space after a key.
_ODD_CHARACTER = r"(?m)\0|^ *(?:-|[\w-]+:)?[\u00a0\u2000-\u200b\u202f\u3000]"
_STRAY = r"(?m)^(?![\s#\]}\"']|- |[\w .-]+:(\s|$))."


def not_yaml(header: Span, first: int, last: int, fields: Collection[str]) -> Fault:
    """`first` is where strict YAML failed, and `last` where it failed after the repair pass."""
    source = header.source
    fix: Fix | None
    if re.search(r"(?m)^(--|\.\.\.)[ \t]*\r?$|^\r?\n#+ .*\n\r?\n[^\n:]+$", header.text):
        return unclosed(header)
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


def _parses(text: str) -> bool:
    try:
        yaml.parse(text)
    except (yaml.YamlError, yaml.YamlLimitError):
        return False
    return True
