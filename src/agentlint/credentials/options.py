"""Secrets that a command is given: in an option, or on its input."""

import re
from collections.abc import Iterator

from agentlint.credentials.places import QUOTES, SECRET, Value, before, rest_of_value, search
from agentlint.credentials.values import Stretch, is_secret_name, looks_chosen, value_at

_LOOK_BACK = 400
# Between an option and its value: blanks, a continued line, or the step to a list's next item in JSON or YAML.
_GAP = r"""(?:\\?["']?,\s*+|["']?[ \t]*+\r?\n\s*+- ++|(?:[ \t]|\\\r?\n)++)"""
_OPTION = rf"-(?<![\w-]-)(?:(?P<long>-?[A-Za-z][\w-]++)(?:=|{_GAP})|(?P<short>[A-Za-z])(?P<gap>{_GAP})?)"
_ATTACHED = r"-(?<![\w-]-)(?P<short>[pPuHaw])(?=[^\s,])"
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


def secrets_in(text: str) -> Iterator[Stretch]:
    yield from search(text, _OPTION, _of_option)
    yield from search(text, _ATTACHED, _attached)
    if "echo " in text and any(reader in text for reader in _STDIN_READERS):
        yield from search(text, r"\becho (?:-n )?", _piped)


def _of_option(match: re.Match[str]) -> Value | None:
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
    is_own_line = "\n" in match[0] and match[0].rstrip().endswith("-") and text[match.end() :][:1] not in QUOTES
    if is_own_line:
        stretch = rest_of_value(text, match.end())
    else:
        stretch = value_at(text, match.end(), is_item=before(match) in QUOTES)
    return Value(SECRET, stretch, is_secret or _is_likely_password(text[stretch[0] : stretch[1]]))


def _attached(match: re.Match[str]) -> Value | None:
    """A short option with no blank before its value, as in `mysql -pVALUE`."""
    text, letter = match.string, match["short"]
    if letter == "H":
        return _header(text, match.end())
    if letter == "u":
        return _password_after_user(text, match.end())
    if before(match) in QUOTES and text.startswith(before(match), match.end()):
        return None  # The option alone is an item of a list.
    stretch = value_at(text, match.end(), is_item=before(match) in QUOTES)
    is_secret = _is_in_command(match, f"mysql|mariadb|{_COMMANDS['p']}" if letter == "p" else _COMMANDS[letter])
    return Value(SECRET, stretch, is_secret or (letter == "p" and _is_likely_password(text[slice(*stretch)])))


def _is_in_command(match: re.Match[str], commands: str) -> bool:
    return bool(re.search(commands, re.split(r"&&|\|\|| \| |; ", before(match, _LOOK_BACK))[-1]))


def _is_likely_password(value: str) -> bool:
    """After `-p`, `-k` or `-t` in an unknown command, where a port, a path or a project's name is more common."""
    return looks_chosen(value) and not re.search(r"[/:]", value) and not value.islower()


def _header(text: str, start: int) -> Value | None:
    header = re.compile(r"""(\\?["']{0,2})([\w-]++):(?!//) *+""").match(text, start)
    if not header:
        return None
    is_whole = header[1] or text[max(start - 2, 0) : start] == "- "
    return Value(header[2], rest_of_value(text, header.end()) if is_whole else value_at(text, header.end()))


def _password_after_user(text: str, start: int) -> Value:
    """`user:password`. Two numbers are a user's and a group's."""
    start, end = value_at(text, start)
    user = re.compile(r"(?!\d++:\d++$)(?:\$\{[^}]*+\}|[^:%/])*+[:%](?!//)").match(text, start, end)
    if user and user.end() == end and not text.startswith("$", end):  # With no password, the name is a key.
        return Value(SECRET, (start, end - 1))
    return Value(SECRET, (user.end() if user else end, end))


def _piped(match: re.Match[str]) -> Value:
    """What `echo` hands to a command that reads a password from its input."""
    start, end = value_at(match.string, match.end())
    reader = re.compile(r"""\\?["']? *\|([^|;&\n]{0,200})""").match(match.string, end)
    return Value(SECRET, (start, end), reader is not None and any(sign in reader[1] for sign in _STDIN_READERS))
