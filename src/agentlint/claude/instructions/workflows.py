"""A workflow script's `meta`, by which it joins the skill listing."""

import re
from typing import NamedTuple

from agentlint.project.document import Document

_GAP = r"(?:\s++|//[^\r\n]*+|/\*(?s:.*?)\*/)*+"
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\$]|\\.|\$(?!\{))*+`"""
_TOKEN = rf"{_GAP}(?:(?P<string>{_STRING})|(?P<word>[\w$.-]+)|(?P<mark>\S))"
_LITERAL_WORD = r"true|false|null|-?\.?\d[\w.]*"
DECLARATION = r"export\s+const\s+meta\b"
MISPLACED = "only the `.js` files directly in `workflows/` are read"


class Meta(NamedTuple):
    name: str = ""
    description: str = ""
    """With `whenToUse`."""
    fault: str = ""
    """Why the script is skipped. Empty if it loads."""
    offset: int = 0
    """Where the fault lies."""


def meta_of(document: Document) -> Meta:
    text = document.source.text
    if document.subfolders or not document.name.endswith(".js"):
        return Meta(fault=MISPLACED)
    opening = re.match(rf"(?:#!.*)?{_GAP}{DECLARATION}\s*=\s*(?=\{{)", text)
    if not opening:
        later = re.search(DECLARATION, text)
        return Meta(
            fault="its first statement is not `export const meta = {...}`", offset=later.start() if later else 0
        )
    fields: dict[str, str] = {}
    depth, key, at = 0, "", opening.end()
    while token := re.compile(_TOKEN).match(text, at):
        at, kind = token.end(), str(token.lastgroup)
        if kind != "mark" and re.compile(f"{_GAP}:").match(text, at):
            key = token[kind].strip("\"'")
        elif kind == "string":
            if depth == 1:
                fields[key] = _unquoted(token[kind])
        elif token[kind] in "{[]}":
            depth += 1 if token[kind] in "{[" else -1
        elif token[kind] not in ",:" and not re.fullmatch(_LITERAL_WORD, token[kind]):
            return Meta(fault="its `meta` is not a pure literal", offset=token.start(kind))
        if depth == 0:
            break
    if lacking := next((key for key in ("name", "description") if not fields.get(key)), None):
        return Meta(fault=f"its `meta` has no `{lacking}`", offset=opening.end())
    described = [fields[key] for key in ("description", "whenToUse") if fields.get(key)]
    return Meta(fields["name"], " - ".join(described))


def _unquoted(literal: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t"}.get(escape[2], escape[2])

    return re.sub(r"\\(?:u([0-9A-Fa-f]{4})|(.))", meaning, literal[1:-1])
