"""The places in a command or a URL where a secret stands. The text may be a shell's, JSON, YAML or a message."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from agentlint.credentials.values import Stretch, hidden_in, is_secret_name, is_vague_name, looks_chosen, value_at

_SECRET = "secret"
"""The name for a value whose place leaves no doubt."""
_LOOK_BACK = 400
_QUOTES = ('"', "'")
# Between an option and its value: blanks, a continued line, or the step to a list's next item in JSON or YAML.
_GAP = r"""(?:\\?["']?,\s*+|["']?[ \t]*+\r?\n\s*+- ++|(?:[ \t]|\\\r?\n)++)"""
_OPTION = rf"-(?<![\w-]-)(?:(?P<long>-?[A-Za-z][\w-]++)(?:=|{_GAP})|(?P<short>[A-Za-z])(?P<gap>{_GAP})?)"
_ATTACHED = r"-(?<![\w-]-)(?P<short>[pPuHaw])(?=[^\s,])"
_PAIR = r"""(?<![\w.-])(?P<name>[\w.-]++)(?P<sign>:-|\+=|=(?![=~>])|(?:\\?["']\]?)?[ \t]*+[:=](?![=~>])[ \t]*+)"""
_URL = r"""://(?P<rest>(?:\$\{[^}\s]{0,200}\}|[^\s"'`<>\\]|\\\\?[&?])++)"""
_HOST = r"(?:[\w.-]++|\[[\w:]++\]|\$\{[^}]*+\})(?::(?:\d++|\*|\$\{?\w++\}?))?(?:[/?#),;]|$)"
_BARE_USER = r"""(?<![^\s"'`(=])[\w.-]++:(?!//)(?P<password>[^\s"'`/@]++)@(?:tcp\(|[a-z][\w.-]*+[:/.])"""
_PARAMETER = r"""[?&#](?<![\s"'`][?#])(?P<name>[\w.%\[\]-]++)=(?P<value>(?:\$\{[^}\s]{0,200}\}|[^\s"'`&#)\\])++)"""
# A credential follows these after a blank, as in `Bearer VALUE` and `config set password VALUE`. So does prose.
_ANNOUNCERS = (
    "Bearer ",
    "Basic ",
    "password ",
    "secret ",
    "token ",
    "Token ",
    "_key ",
    "_KEY ",
    "_TOKEN ",
    "PASSWORD ",
)
_STDIN_READERS = ("--password-stdin", "--with-token", "sudo -S", "chpasswd")
# For each short option, the commands in which it carries a password.
_COMMANDS = {
    "p": r"sshpass\W*$|mongo|\blogin\b|cqlsh|rabbitmq|\b7za?\b|rar\b|snow|influx|smbmap",
    "P": r"sqlcmd|\bbcp\b|[io]sql|tsql|zip\b|mosquitto|ipmitool",
    "a": r"redis-|valkey-|\bhttps? ",
    "w": r"ldap|security\W+add",
    "k": r"openssl",
    "b": r"curl|gh\W+secret",
}


class _Value(NamedTuple):
    name: str
    stretch: Stretch
    is_secret: bool = True
    """False for one that was read, and turned out to be in no secret's place."""


def secrets_in(text: str) -> Iterator[Stretch]:
    if "=" in text or ":" in text:
        yield from _search(text, _PAIR, _paired)
    if text.startswith("-") or any(f"{before}-" in text for before in " \"'`[(\t\n"):
        yield from _search(text, _OPTION, _of_option)
        yield from _search(text, _ATTACHED, _attached)
    if "=" in text and any(sign in text for sign in "?&#"):
        yield from _search(text, _PARAMETER, lambda match: _Value(match["name"], match.span("value")))
    if "://" in text and "?" in text:
        yield from _search(text, r"\?(?<=[\w/]\?)([\w.%-]++)(?!=)", _whole_query)
    if "@" in text and ":" in text:
        yield from _search(text, _URL, _user_part)
        yield from _search(text, _BARE_USER, _bare_password)
    if "echo " in text and any(reader in text for reader in _STDIN_READERS):
        yield from _search(text, r"\becho (?:-n )?", _piped)
    if any(word in text for word in _ANNOUNCERS):
        yield from _search(text, rf"(?:{'|'.join(_ANNOUNCERS)}) *+", _announced)


def _search(text: str, pattern: str, read: Callable[[re.Match[str]], _Value | None]) -> Iterator[Stretch]:
    """A place may lie within another's value, but no deeper, so that no part of the text is read many times."""
    outer_end = inner_end = 0
    for match in re.finditer(pattern, text):
        if match.end() >= inner_end and (value := read(match)):
            if match.end() < outer_end:
                inner_end = value.stretch[1]
            outer_end = max(outer_end, value.stretch[1])
            if value.is_secret:
                yield from hidden_in(text, value.stretch, value.name)


def _before(match: re.Match[str], length: int = 1) -> str:
    return match.string[max(match.start() - length, 0) : match.start()]


def _paired(match: re.Match[str]) -> _Value | None:
    """`NAME=value`, `name = "value"`, `name: value` and `${NAME:-value}`."""
    text, name, sign = match.string, match["name"], match["sign"].lstrip("+")
    is_variable = name.isupper() or name.startswith(("env.", "headers."))
    if sign == ":-":
        default = re.compile(r"[^}\s]*+").match(text, match.end()) if _before(match, 2) == "${" else None
        return default and _Value(name, default.span(), is_secret_name(name) or looks_chosen(default[0]))
    if not (is_variable or is_secret_name(name) or (sign == "=" and name[0] != "-")):
        return None
    if _before(match) in ("?", "&") and sign == "=" and _before(match, 2) != "&&":
        return None  # A URL's parameter ends elsewhere.
    stretch = value_at(text, match.end(), is_item=_before(match) in _QUOTES and sign == "=")
    value, is_quoted = text[stretch[0] : stretch[1]], stretch[0] > match.end()
    if sign == "=":
        return _Value(name, stretch, is_variable or is_secret_name(name) or looks_chosen(value))
    if not is_secret_name(name):
        return _Value(name, stretch, "." in name or (is_quoted and "=" in sign))
    if is_quoted:
        return _Value(name, stretch, name.lower() != "key" or looks_chosen(value))
    if is_vague_name(name) or ":" not in sign or value.startswith(("{", "[")):
        return _Value(name, stretch, looks_chosen(value))
    # Prose has colons too. A key starts its line or its string, and a header's name starts with a capital.
    is_key = _before(match) in _QUOTES or not _before(match, 40).rpartition("\n")[2].strip(" \t-#")
    if is_key and sign.endswith(" "):
        return _Value(name, _rest_of_value(text, match.end()))
    return _Value(name, stretch, looks_chosen(value) or name.startswith(("X-", "Authorization")))


def _rest_of_value(text: str, start: int) -> Stretch:
    """A header's value, or a plain one in YAML: up to a quote or the line's end."""
    match = re.compile(r"""(?:[^"'`\\\r\n]|\\[^"])*+""").match(text, start)
    return start, start + len(match[0].rstrip() if match else "")


def _of_option(match: re.Match[str]) -> _Value | None:
    text, name = match.string, (match["long"] or match["short"]).lstrip("-")
    if (match["short"] and not match["gap"]) or text.startswith("-", match.end()) or name.startswith("no-"):
        return None
    if re.fullmatch(r"-[A-Za-z]{1,5}[uH]", f"-{match['long']}") and _is_in_command(match, "curl"):
        name = name[-1]  # The last of several short options, as in `-fsSu`.
    if name in ("H", "header", "headers"):
        return _header(text, match.end())
    if name in ("u", "U", "user", "proxy-user", "userpass"):
        return _password_after_user(text, match.end())
    is_secret = is_secret_name(name) or (name in _COMMANDS and _is_in_command(match, _COMMANDS[name]))
    if not is_secret and name not in ("p", "k", "t"):
        return None
    is_own_line = "\n" in match[0] and match[0].rstrip().endswith("-") and text[match.end() :][:1] not in _QUOTES
    if is_own_line:
        stretch = _rest_of_value(text, match.end())
    else:
        stretch = value_at(text, match.end(), is_item=_before(match) in _QUOTES)
    return _Value(_SECRET, stretch, is_secret or _is_likely_password(text[stretch[0] : stretch[1]]))


def _attached(match: re.Match[str]) -> _Value | None:
    """A short option with no blank before its value, as in `mysql -pVALUE`."""
    text, letter = match.string, match["short"]
    if letter == "H":
        return _header(text, match.end())
    if letter == "u":
        return _password_after_user(text, match.end())
    if _before(match) in _QUOTES and text.startswith(_before(match), match.end()):
        return None  # The option alone is an item of a list.
    stretch = value_at(text, match.end(), is_item=_before(match) in _QUOTES)
    is_secret = _is_in_command(match, f"mysql|mariadb|{_COMMANDS['p']}" if letter == "p" else _COMMANDS[letter])
    return _Value(_SECRET, stretch, is_secret or (letter == "p" and _is_likely_password(text[slice(*stretch)])))


def _is_in_command(match: re.Match[str], commands: str) -> bool:
    return bool(re.search(commands, re.split(r"&&|\|\|| \| |; ", _before(match, _LOOK_BACK))[-1]))


def _is_likely_password(value: str) -> bool:
    """After `-p`, `-k` or `-t` in an unknown command, where a port, a path or a project's name is more common."""
    return looks_chosen(value) and not re.search(r"[/:]", value) and not value.islower()


def _header(text: str, start: int) -> _Value | None:
    header = re.compile(r"""(\\?["']{0,2})([\w-]++):(?!//) *+""").match(text, start)
    if not header:
        return None
    is_whole = header[1] or text[max(start - 2, 0) : start] == "- "
    return _Value(header[2], _rest_of_value(text, header.end()) if is_whole else value_at(text, header.end()))


def _password_after_user(text: str, start: int) -> _Value:
    """`user:password`. Two numbers are a user's and a group's."""
    start, end = value_at(text, start)
    user = re.compile(r"(?!\d++:\d++$)(?:\$\{[^}]*+\}|[^:%/])*+[:%](?!//)").match(text, start, end)
    if user and user.end() == end and not text.startswith("$", end):  # With no password, the name is a key.
        return _Value(_SECRET, (start, end - 1))
    return _Value(_SECRET, (user.end() if user else end, end))


def _user_part(match: re.Match[str]) -> _Value | None:
    """The password, which may hold `/` or `@`, or else a lone name, which may be a token."""
    start, rest = match.start("rest"), match["rest"]
    is_numeric_password = re.match(r"(?!localhost)[\w-]++:\d++[/?#][^@]*+(?<!/)@", rest)
    if "@" not in rest or (re.match(_HOST, rest) and not is_numeric_password):
        return None
    hosts = [at.start() for at in re.finditer(rf"@(?={_HOST})", rest)]
    dotted = (at for at in hosts if re.compile(r"@(?:[\w-]++[.:]|localhost)").match(rest, at))
    end = next(dotted, hosts[-1] if hosts else rest.rindex("@"))
    user, colon, _ = re.sub(r"\$\{[^{}]*+\}", lambda each: "$" * len(each[0]), rest[:end]).partition(":")
    if colon and len(user) < 20 and not looks_chosen(user):
        return _Value(_SECRET, (start + len(user) + 1, start + end))
    return _Value(_SECRET, (start, start + end), bool(colon) or (user != "git" and _before(match, 3) != "ssh"))


def _whole_query(match: re.Match[str]) -> _Value:
    return _Value(_SECRET, match.span(1), looks_chosen(match[1]))


def _bare_password(match: re.Match[str]) -> _Value:
    """As in a database's address without a scheme. An image's `name:tag@sha256:…` has none."""
    return _Value(_SECRET, match.span("password"), not match[0].endswith("@sha256:"))


def _piped(match: re.Match[str]) -> _Value:
    """What `echo` hands to a command that reads a password from its input."""
    start, end = value_at(match.string, match.end())
    reader = re.compile(r"""\\?["']? *\|([^|;&\n]{0,200})""").match(match.string, end)
    return _Value(_SECRET, (start, end), reader is not None and any(sign in reader[1] for sign in _STDIN_READERS))


def _announced(match: re.Match[str]) -> _Value:
    start, end = value_at(match.string, match.end())
    value = match.string[start:end]
    is_secret = looks_chosen(value) or (match[0].startswith("Bearer") and not value.rstrip(".,:").islower())
    return _Value("", (start, end), is_secret and not value.startswith("-"))
