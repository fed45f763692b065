"""`check --diff`: the fixes as a unified diff."""

import re
from collections.abc import Iterator, Mapping

from agentlint.credentials import mask
from agentlint.engine.fix import Rewrite
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Terminal

_STYLES = {"+": "green", "-": "red", "@": "cyan"}
# Tabs, line ends, a byte order mark and bytes that are not UTF-8 do no harm, and the patch needs them as they are.
# A terminal could take the bytes from 0x80 to 0x9F for controls.
_AS_THEY_ARE = "(\t|\r?\n|(?<=^.)\ufeff|[\udca0-\udcff]+)"
_AS_THEY_ARE_IN_A_FILE = "(\t|\r?\n|(?<=^.)\ufeff|[\udc80-\udcff]+)"


def patch(rewrites: Mapping[str, Rewrite], terminal: Terminal) -> bytes:
    """`git apply` takes it, unless a line in it holds something that had to be masked or spelled out."""
    rendered = []
    for path, rewrite in sorted(rewrites.items()):
        name = shown_path(path)
        rendered.append(terminal.render([[(f"--- a/{name}", "bold")], [(f"+++ b/{name}", "bold")]]))
        for line in _hunks(rewrite):
            pieces = re.split(_AS_THEY_ARE if terminal.width else _AS_THEY_ARE_IN_A_FILE, line)
            pieces[::2] = [terminal.render([[(piece, _STYLES.get(line[0], ""))]])[:-1] for piece in pieces[::2]]
            rendered += pieces if line.endswith("\n") else [*pieces, "\n\\ No newline at end of file\n"]
    return "".join(rendered).encode(errors="surrogateescape")


def _hunks(rewrite: Rewrite) -> Iterator[str]:
    """The real lines are compared, and the masked ones shown. A secret's place may lie above the hunk."""
    import difflib

    texts = [_text(rewrite.old), _text(rewrite.new)]
    shown_old, shown_new = (_lines(mask(text)) for text in texts)
    old = new = 0
    for line in list(difflib.unified_diff(_lines(texts[0]), _lines(texts[1])))[2:]:
        if starts := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
            old, new = max(int(starts[1]) - 1, 0), max(int(starts[2]) - 1, 0)
            yield line
        else:
            versions = [] if line[0] == "+" else [shown_old[old]]
            if line[0] != "-":
                versions.append(shown_new[new])
            # A fix that mends the key above a line makes that line a secret's place.
            yield line[0] + max(versions, key=lambda version: version.count("*"))
            old += line[0] != "+"
            new += line[0] != "-"


def _text(data: bytes) -> str:
    return data.decode("utf-16", "replace") if data.startswith(b"\xff\xfe") else data.decode(errors="surrogateescape")


def _lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)
