"""`check --diff`: the fixes as a unified diff."""

import re
from collections.abc import Mapping

from agentlint.credentials import mask
from agentlint.engine.fix import Rewrite
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Terminal

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def patch(rewrites: Mapping[str, Rewrite], terminal: Terminal) -> str:
    """`git apply` takes it, unless a line in it holds something that had to be masked or spelled out."""
    import difflib

    rendered = []
    for path, rewrite in sorted(rewrites.items()):
        name = shown_path(path)
        rendered.append(terminal.render([[(f"--- a/{name}", "bold")], [(f"+++ b/{name}", "bold")]]))
        for line in list(difflib.unified_diff(_lines(rewrite.old), _lines(rewrite.new)))[2:]:
            # Tabs, line ends and a byte order mark do no harm, and the patch needs them as they are.
            pieces = re.split(r"(\t|\r?\n|(?<=^.)\ufeff)", mask(line))
            pieces[::2] = [terminal.render([[(piece, _STYLES.get(line[0], ""))]])[:-1] for piece in pieces[::2]]
            rendered += pieces if line.endswith("\n") else [*pieces, "\n\\ No newline at end of file\n"]
    return "".join(rendered)


def _lines(data: bytes) -> list[str]:
    return re.findall(r".*\n|.+", data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8", "replace"))
