"""One finding for a person: its message, its source line with a caret, and the remedy."""

from collections.abc import Iterator

from agentlint.finding import Finding, Place, Severity
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal, width_of
from agentlint.source import printable

STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.INFO: "bold cyan"}
_UNWRAPPED_WIDTH = 120


def location(place: Place) -> str:
    """It can start a line, where a CI runner would take `::` for a command."""
    path = shown_path(place.path)
    if path.lstrip().startswith("::"):
        path = f"./{path}"
    return f"{path}:{place.line}:{place.column}"


def title(finding: Finding) -> Line:
    return [(f"{finding.severity}[{finding.rule}]", STYLES[finding.severity]), (": ", "")]


def block(finding: Finding, terminal: Terminal) -> Iterator[Line]:
    gutter = len(str(max(place.line for place in (finding.place, *finding.related))))
    width = max((terminal.width or _UNWRAPPED_WIDTH) - gutter - 3, 20)
    yield from terminal.wrap(title(finding), finding.message, "bold", indent=2)
    path = None
    for place in (finding.place, *finding.related):
        if place.path != path:
            yield [(f"{' ' * gutter}{':::' if path else '-->'} ", "blue"), (location(place), "")]
            path = place.path
        if place.excerpt.strip():
            before, marked, after = _fit(place, width)
            mark, style = ("^", STYLES[finding.severity]) if place is finding.place else ("-", "blue")
            yield [(f"{place.line:>{gutter}} | ", "blue"), (before + marked + after, "")]
            marks = f"{mark * max(width_of(marked), 1)} {place.label}".rstrip()
            yield [(f"{' ' * gutter} | ", "blue"), (" " * width_of(before), ""), (marks, style)]
    if finding.help:
        yield from terminal.wrap([(f"{' ' * gutter} = ", "blue"), ("help: ", "bold")], finding.help)


def _fit(place: Place, width: int) -> tuple[str, str, str]:
    """The line before, in and after the span, cut to the width around the span."""
    start, end = place.column - place.excerpt_column, place.end_column - place.excerpt_column
    pieces = (place.excerpt[:start], place.excerpt[start:end], place.excerpt[end:])
    before, marked, after = (printable(piece.replace("\t", "    ")) for piece in pieces)
    if width_of(before + marked + after) <= width:
        return before, marked, after
    room = max(width // 3, width - width_of(marked + after))
    before = _cut(before[::-1], room)[::-1]
    marked = _cut(marked, width - width_of(before))
    return before, marked, _cut(after, width - width_of(before + marked))


def _cut(piece: str, width: int) -> str:
    if width_of(piece) <= width:
        return piece
    piece = piece[: max(width - 1, 0)]
    while piece and width_of(piece) >= width:
        piece = piece[:-1]
    return f"{piece}…" if width > 0 else ""
