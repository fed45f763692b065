"""Which names announce a secret, where a value ends, and which parts of a value cannot be a secret."""

import re
from collections.abc import Iterator
from functools import lru_cache

Stretch = tuple[int, int]
"""The start and the end of a part of a text."""

_SECRET_ENDINGS = (
    *("password", "passwd", "passphrase", "secret", "token", "credential", "credentials", "authorization", "cookie"),
    *("apikey", "accesskey", "privatekey", "authkey", "secretkey", "licensekey", "sshpass", "storepass", "keypass"),
    *("_key", "_pass", "_pwd", "_pw", "_pat", "_auth", "_pin", "_jwt", "bearer", "passcode", "_creds"),
)
# Alone, each of these is as often a plain word.
_SECRET_WORDS = ("key", "pass", "auth", "pin")
# Names that say what their value is, and it is what a reviewer needs to see.
_PLAIN_ENDINGS = (
    *("_model", "_region", "_env", "_level", "_mode", "_version", "_options", "_opts", "_flags", "_dir", "_path"),
    *("_file", "_host", "_format", "_type", "_encoding", "_accept", "_agent", "_shell", "_editor", "_pager", "_lang"),
    *("_lc_all", "_tz", "_ifs", "_pythonpath"),
)
_SWITCHES = ("true", "false", "yes", "no", "on", "off", "null", "none", "0", "1")

_QUOTED = (
    r'\\"(?P<escaped>(?:[^\\\r\n]|\\\\\\"|\\[^"\r\n])*+)\\"'
    r'|"(?![,\]}](?:\s|$)|,")(?P<double>(?:[^"\\\r\n]|\\.)*+)"'
    r"|\$?''(?P<doubled>[^'\s][^'\r\n]*+)''"
    r"|\$?'(?P<single>(?:[^'\r\n]|'')*+)'"
    r"""|\\?["'](?![,\]})])(?P<unclosed>[^`\r\n]*+)"""
)
# A word of a shell, which may stand in a JSON string, in a permission rule or between a message's backticks.
_WORD = r"""(?P<word>(?:\$\{[^}\s]{0,200}\}|\\\\.|\\[^"nrt\r\n]|'[^'\s]*+'|\\?"\w[^"\s]*+"|[^\s"'`;&|()\\])*+)"""
_ITEM = r"""(?P<item>(?:[^\s"'`\\]|\\\\)++)(?=\\?["'])"""

_REFERENCE = (
    r"\$\{\{[^{}]*+\}\}|\{\{[^{}]*+\}\}|\$\{[^{}]*+\}|\{(?:env|file):[^{}]*+\}|%[A-Z_]++%|\$\(.*|\$$|^<[\w -]++>$"
    r"|\$env:\w++|(?<![a-z])\$[A-Z_][A-Z0-9_]*+(?![a-z])|(?<!\w)\$(?:[a-z_]++|[0-9@*#?])(?!\w)"
    r"|^(?i:bearer|basic|token) ++|:\*$"
)
_STEP = r"[\w.@~*-]"
_ROOTED_PATH = r"(?:~|\.\.?|[A-Z]:)[/\\][\w.@~*:/\\ -]*+|/[a-zU][a-z]*+/[\w.@~*:/-]*+"
# A number, a version or an IP address; a file or a host; a folder.
_PLAIN = (
    r"-?\d{1,13}(?:[.:,]\d{1,9}){0,5}[a-zA-Z%]{0,2}"
    rf"|(?:{_STEP}*+[/:])*+[\w-]*+(?:\.[\w-]++(?=\.))*+\.[a-z]{{1,12}}(?::\d{{1,5}})?(?:/{_STEP}*+)*+"
    rf"|(?:{_STEP}*+/)++|/[a-z][a-z0-9_-]*+|localhost(?::\d{{1,5}})?"
)


@lru_cache(maxsize=1024)
def _spelled(name: str) -> str:
    """`_api_key` for `apiKey`, `API-KEY` and `--api-key`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[.-]", "_", f"_{name[-40:]}").lower().rstrip("0123456789_")


def is_secret_name(name: str) -> bool:
    return _spelled(name).endswith(_SECRET_ENDINGS)


def is_vague_name(name: str) -> bool:
    """Whether a name that may announce a secret is also a common word, as `key` is."""
    return name.lower() in _SECRET_WORDS


def looks_chosen(value: str) -> bool:
    """Whether a value mixes letters and digits as a password does and a word does not."""
    return len(value) >= 6 and " " not in value and bool(re.search(r"[A-Za-z]", value) and re.search(r"\d", value))


def value_at(text: str, start: int, *, is_item: bool = False) -> Stretch:
    """The value that starts here, without its quotes. In an item of a list, no shell's sign ends it."""
    match = re.compile(f"{_QUOTED}|{_ITEM}|{_WORD}" if is_item else f"{_QUOTED}|{_WORD}").match(text, start)
    assert match, "a word may be empty"
    start, end = match.span(match.lastindex or 0)
    if end < match.end() and (glued := re.compile(rf"""(?=\w|\\?["']\w){_WORD}""").match(text, match.end())):
        end = glued.end() if glued[0] else end
    return start, end


def hidden_in(text: str, value: Stretch, name: str) -> Iterator[Stretch]:
    """The parts of a name's value that may be a secret: all but its variables, unless the whole is harmless."""
    written = text[value[0] : value[1]]
    if written.strip("*") and not _is_harmless(re.sub(_REFERENCE, "~", written).rstrip(",."), name):
        yield from literal_parts(text, value)


def literal_parts(text: str, value: Stretch, name: str = "") -> Iterator[Stretch]:
    """A value apart from its variables and line ends, whatever its name."""
    offset, written, done = value[0], text[value[0] : value[1]], 0
    for start, end in (*(match.span() for match in re.finditer(_REFERENCE, written)), (len(written), 0)):
        if any(char.isalnum() for char in written[done:start]):
            lines = re.compile(r"[^\r\n]++").finditer(text, offset + done, offset + start)
            yield from (line.span() for line in lines)
        done = end


def _is_harmless(value: str, name: str) -> bool:
    """A URL has places of its own. Under a secret's name, a number or a dotted word may be the secret."""
    if value.lower() in _SWITCHES or re.fullmatch(rf"[a-z][a-z0-9+:]*+//\S*+|{_ROOTED_PATH}", value):
        return True
    if is_secret_name(name) or any(word in _spelled(name) for word in ("_pass_", "password", "secret")):
        return bool(re.fullmatch(r"[\w./-]+\.(?:json|pem|key|txt)|\d{1,3}", value))
    is_setting = value.islower() or (value.isalpha() and value.isupper()) or bool(re.search(r"^-|[/ ]", value))
    return (is_setting and _spelled(name).endswith(_PLAIN_ENDINGS)) or bool(re.fullmatch(_PLAIN, value))
