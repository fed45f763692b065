"""Secrets in a URL: its user part and its query."""

import re
from collections.abc import Iterator

from agentlint.credentials.places import SECRET, Value, before, search
from agentlint.credentials.values import Stretch, looks_chosen

_URL = r"""://(?P<rest>(?:\$\{[^}\s]{0,200}\}|[^\s"'`<>\\]|\\\\?[&?])++)"""
_HOST = r"(?:[\w.-]++|\[[\w:]++\]|\$\{[^}]*+\})(?::(?:\d++|\*|\$\{?\w++\}?))?(?:[/?#),;]|$)"
_BARE_USER = r"""(?<![^\s"'`(=])[\w.-]++:(?!//)(?P<password>[^\s"'`/@]++)@(?:tcp\(|[a-z][\w.-]*+[:/.])"""
_PARAMETER = r"""[?&#](?<![\s"'`][?#])(?P<name>[\w.%\[\]-]++)=(?P<value>(?:\$\{[^}\s]{0,200}\}|[^\s"'`&#)\\])++)"""


def secrets_in(text: str) -> Iterator[Stretch]:
    if "=" in text and any(sign in text for sign in "?&#"):
        yield from search(text, _PARAMETER, lambda match: Value(match["name"], match.span("value")))
    if "://" in text and "?" in text:
        yield from search(text, r"\?(?<=[\w/]\?)([\w.%-]++)(?!=)", _whole_query)
    if "@" in text and ":" in text:
        yield from search(text, _URL, _user_part)
        yield from search(text, _BARE_USER, _bare_password)


def _user_part(match: re.Match[str]) -> Value | None:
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
        return Value(SECRET, (start + len(user) + 1, start + end))
    return Value(SECRET, (start, start + end), bool(colon) or (user != "git" and before(match, 3) != "ssh"))


def _whole_query(match: re.Match[str]) -> Value:
    return Value(SECRET, match.span(1), looks_chosen(match[1]))


def _bare_password(match: re.Match[str]) -> Value:
    """As in a database's address without a scheme. An image's `name:tag@sha256:…` has none."""
    return Value(SECRET, match.span("password"), not match[0].endswith("@sha256:"))
