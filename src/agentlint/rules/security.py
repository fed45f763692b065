"""What a shared file should not hold, whichever host reads it: credentials, and text that a reviewer cannot see."""

import re
import unicodedata
from collections.abc import Iterator

from agentlint import credentials
from agentlint.finding import Fix, Problem, code
from agentlint.project.document import Document
from agentlint.rules.registry import WARNING, RuleGroup
from agentlint.source import Edit, Span

rule = RuleGroup("security")
_HIDDEN = "[\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff\U000e0000-\U000e01ef]+|[\ufe00-\ufe0f]{3,}"
_FLAG_TAGS = "[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,6}\U000e007f"
_JOINERS = "\u200b\u200c\u200d\u2060"
_DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"


def _is_private(document: Document) -> bool:
    scope = document.scope
    if scope.is_private:
        return True
    is_local = document.name in scope.host.personal_files or scope.workspace.is_ignored(document.path)
    return is_local and not document.is_committed


@rule("literal-credential", WARNING)
def literal_credential(document: Document) -> Iterator[Problem]:
    """A JSON or TOML file, or a header, that others get holds a token, a key or a password.

    Anyone with the repository or the plugin has it too. Files that git ignores, and `settings.local.json`, are left
    alone unless they are committed. agentlint stars credentials out in all its output.
    """
    source = document.source
    part = document.frontmatter.header if document.frontmatter else Span(source, 0, len(source.text))
    if not (document.frontmatter or document.name.endswith((".json", ".jsonc", ".toml"))):
        return
    for index, (start, end) in enumerate(credentials.find(part.text)):
        if index == 0 and _is_private(document):
            return
        span = Span(source, part.start + start, part.start + end)
        keys = re.findall(r"""([\w.-]++)["']?\s?[:=]\s""", source.text[max(span.start - 200, 0) : span.start])
        message = f"{code(keys[-1]) if keys else 'this'} holds a literal credential in a shared file"
        yield Problem(span, message, "revoke it, then read it from the environment")


def _may_hide_text(data: bytes) -> bool:
    """Whether the bytes hold the UTF-8 of a character in _HIDDEN. This is many times faster than searching the text."""
    is_rare = b"\xf3" in data or (b"\xef" in data and re.search(b"\xef(?:\xbb\xbf|\xb8.\xef\xb8)", data[1:]))
    return bool(is_rare or re.search(b"\xe2(?:\x80[\x8b-\x8f\xaa-\xae]|\x81[\xa0-\xa9])", data))


def _is_needed(text: str, match: re.Match[str]) -> bool:
    """Whether an emoji, a script or Markdown itself needs these characters."""
    run, start, end = match[0], *match.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    if before == "\U0001f3f4" and re.fullmatch(_FLAG_TAGS, run):
        return True
    if len(run) > 3:
        return False
    if not run.strip(_JOINERS) or (len(run) == 1 and run >= "\U000e0100"):
        # Emoji and the scripts from Hebrew on use them. One beside a backtick keeps a nested fence from closing.
        return any(char == "`" or (char >= "\u0590" and not "\u2000" <= char < "\u2070") for char in before + after)
    near = text[max(start - 100, 0) : end + 100]
    return not run.strip(_DIRECTION_MARKS + _JOINERS) and any(
        unicodedata.bidirectional(char) in ("R", "AL") for char in near if char not in _DIRECTION_MARKS
    )


@rule("invisible-character", WARNING, fixable=True)
def invisible_character(document: Document) -> Iterator[Problem]:
    """A prompt holds characters that are invisible or change the direction of the text.

    The model reads what a reviewer does not see, and tag characters can spell out whole instructions. The joiners of
    emoji, the tags of flags and the marks that Persian, Hebrew or Indic text needs are left alone.
    """
    source = document.source
    if not document.kind.is_prompt or source.text.isascii() or not _may_hide_text(source.data):
        return
    found = [
        match for match in re.finditer(_HIDDEN, source.text) if match.start() and not _is_needed(source.text, match)
    ]
    if found:
        first, others = found[0][0][0], sum(len(match[0]) for match in found) - 1
        name = f"U+{ord(first):04X} {unicodedata.name(first, '').lower()}".strip()
        if others:
            name += f" and {others} more"
        fix = Fix("remove the invisible characters", tuple(Edit(*match.span(), "") for match in found))
        message = f"the model reads what a reviewer cannot see here: {name}"
        yield Problem(Span(source, *found[0].span()), message, fix.title, fix=fix)
