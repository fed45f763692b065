"""How the names and patterns in a policy meet tools, models, servers and marketplaces."""

import re
from fnmatch import fnmatchcase


def _matches(text: str, pattern: str) -> bool:
    """Brackets are part of a name, as in `opus[1m]`."""
    return fnmatchcase(text, pattern.replace("[", "[[]"))


def is_model(model: str, pattern: str) -> bool:
    return _matches(model.lower(), pattern.lower())


def shared_tools(held: str, forbidden: str) -> str | None:
    """The MCP tools that both names stand for, in the agent's spelling. None if there are none.

    `mcp__db` and `mcp__db__*` stand for all of a server's tools. A plugin's server `db` is `mcp__plugin_NAME_db`.
    """
    own, other = (name.removesuffix("__*").split("__") for name in (held, forbidden))
    if len(own) > 1 and len(other) > 1 and own[1].startswith("plugin_") and own[1].endswith(f"_{other[1]}"):
        other[1] = own[1]
    if any(one != another for one, another in zip(own, other, strict=False)):
        return None
    narrower = max(own, other, key=len)
    return "__".join(narrower) if len(narrower) > 1 else "mcp__*"


def is_allowed(name: str, target: str, pattern: str) -> bool:
    """A pattern with a blank or a slash is for the URL, the command line or the repository, any other for the name."""
    if " " not in pattern and "/" not in pattern:
        return _matches(name, pattern)
    if "://" not in pattern.partition(" ")[0]:
        return _matches(target, pattern) and "/../" not in target
    # A star in the host must not reach into the path, or `https://evil.example/.corp.example/` would pass.
    url = re.fullmatch(r"([\w+]+://(?:git@)?[\w.:-]+)(/.*)?", target)
    scheme, _, rest = pattern.partition("://")
    host, _, path = rest.partition("/")
    if not url or "/../" in target:
        return False
    return _matches(url[1].lower(), f"{scheme}://{host}".lower()) and _matches(url[2] or "/", f"/{path}")
