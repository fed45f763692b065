"""Matchers on the tool events. MCP tools are an open list, so a pattern is called dead only where none could match."""

import re
from functools import lru_cache

from agentlint.claude import tools
from agentlint.claude.hooks.dead_parts import DeadPart, DeadPartKind
from agentlint.claude.hooks.matcher import Form, Matcher
from agentlint.claude.hooks.section import MatcherGroup
from agentlint.claude.mcp import servers
from agentlint.claude.tools import Standing
from agentlint.finding import code
from agentlint.spelling import near_miss

_NAMES_ONLY = "a matcher is compared with the tool's name alone"
USE_IF = "match the tool here, and put a rule such as `Bash(git *)` or `Edit(*.py)` in the handler's `if`"


@lru_cache(maxsize=1024)
def matched(text: str) -> frozenset[str]:
    """The built-in tools that a matcher may match. A former name stands for its tool."""
    matcher = Matcher(text)
    names = (name for name in (*tools.TOOLS, *tools.ALIASES) if matcher.matches(name) is not False)
    return frozenset(tools.ALIASES.get(name, name) for name in names)


def judge_parts(group: MatcherGroup) -> list[DeadPart | None]:
    matcher = group.matcher
    anchored = matcher.anchored_names
    if anchored or matcher.form is Form.NAMES:
        names = Matcher(anchored) if anchored else matcher
        return [_name(group, name) for name in names.alternatives]
    wrapped = re.fullmatch(r"\^?\((?:\?:)?([^()?][^()]*)\)\$?", matcher.text)
    return [_branch(group, branch) for branch in (Matcher(wrapped[1]) if wrapped else matcher).branches]


def tools_in(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text) if word in tools.TOOLS or word in tools.ALIASES]


def _name(group: MatcherGroup, name: str) -> DeadPart | None:
    standing, meant = tools.judge(name)
    if standing is Standing.TOOL or group.owner.scope.knows("tools", name):
        return None
    if standing is Standing.MCP:
        if dead := _server(group, name):
            return dead
        reason = f"{code(name)} is compared as a whole name, and no tool of the server is called that"
        return (
            None
            if name.count("__") > 1
            else DeadPart(DeadPartKind.NO_SUCH_TOOL, name, reason, f"write {code(name + '__.*')}")
        )
    if standing is Standing.MALFORMED_MCP:
        remedy = "write `mcp__.*` for all MCP tools, or `mcp__SERVER__TOOL` for one"
        return DeadPart(DeadPartKind.NO_SUCH_TOOL, name, f"{code(name)} is not the whole name of an MCP tool", remedy)
    if standing is Standing.UNFAMILIAR:
        reason = f"{code(name)} is no tool that agentlint knows"
        return DeadPart(
            DeadPartKind.UNFAMILIAR_NAME, name, reason, "check the name, or add it to `known.tools` in the config"
        )
    if standing is Standing.RETIRED:
        remedy = f"its work is done by `{meant}`" if meant else "remove it"
        return DeadPart(
            DeadPartKind.NO_SUCH_TOOL, name, f"the tool {code(name)} no longer exists", remedy, is_idle=True
        )
    if standing is Standing.PUNCTUATED:
        joined = "|".join(name.split())
        return DeadPart(
            DeadPartKind.NO_SUCH_TOOL, name, "a blank does not separate names", f"write {code(joined)}", joined
        )
    is_slip = standing is Standing.MISSPELLED
    is_idle = meant in matched(group.matcher.text) or standing is Standing.FOREIGN
    remedy = f"did you mean `{meant}`?" if meant else "name a tool, such as `Bash` or `mcp__SERVER__TOOL`, or write `*`"
    return DeadPart(
        DeadPartKind.NO_SUCH_TOOL, name, f"{code(name)} is not a tool", remedy, meant if is_slip else None, is_idle
    )


def _branch(group: MatcherGroup, branch: str) -> DeadPart | None:
    pattern, bare = Matcher(f"(?:{branch})"), branch.removeprefix("^").removesuffix("$")
    if not bare.startswith("mcp__") and (pattern.is_invalid or matched(pattern.text)):
        return None
    head = re.match(r"\(?([A-Za-z]+)[\w|]*+(\)?(\\?\(|:|\.[*+].)| \w)", bare)
    if head and tools_in(head[1]) and "mcp" not in bare:
        return DeadPart(
            DeadPartKind.PERMISSION_RULE, branch, f"{_NAMES_ONLY}, never with the rest of {code(branch)}", USE_IF
        )
    if odd := _odd_piece(Matcher(branch)):
        reason = f"as a regular expression this needs {'a blank' if odd == ' ' else code(odd)} in the tool's name"
        is_path = odd in ("/", "\\.") and not tools_in(branch)
        return DeadPart(
            DeadPartKind.NO_SUCH_TOOL, branch, reason, USE_IF if is_path else "write names with `|` between them"
        )
    if re.match(r"mcp__\*__[a-z]", bare):
        reason = "in a regular expression `_*` repeats the underscore, and stands for no server"
        return DeadPart(DeadPartKind.NO_SUCH_TOOL, branch, reason, "write `.*`", branch.replace("*", ".*", 1))
    if bare.startswith("mcp__"):
        return _server(group, bare)
    stem = re.sub(r"\.?\*$", "", bare)
    if not re.fullmatch(r"[\w-]+", stem):
        return None
    dead, standing = _name(group, stem), tools.judge(stem)[0]
    # A word in lower case may be part of an MCP tool's name, as `write` is of `mcp__files__write_file`.
    is_alone = not matched(group.matcher.text) and "mcp" not in group.matcher.text and standing is Standing.MISSPELLED
    return dead if stem[0].isupper() or is_alone else None


def _odd_piece(pattern: Matcher) -> str | None:
    """A character that every match must hold and that no tool's name does."""
    depth, pieces = 0, pattern.pieces
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        depth += (piece[0] == "(") - (piece == ")")
        is_odd = re.fullmatch(r"""[ ,:;/!=&"'<>@]|\\[.()/ sAZz*|]""", piece)
        if is_odd and not depth and not following.startswith(("?", "*", "{")):
            return piece
    return None


def _server(group: MatcherGroup, text: str) -> DeadPart | None:
    written = re.match(r"mcp__([\w-]+?)(?:__|\.\*|$)", text)
    known = group.owner.session.servers
    if not written:
        return None
    name = written[1]
    if name in known or (written[0].endswith("*") and any(one.startswith(name) for one in known)):
        return None
    if scoped := next((key for key, server in known.items() if servers.tool_part(server.name) == name), None):
        reason = f"the tools of the plugin's own server start with {code(f'mcp__{scoped}__')}"
        is_covered = scoped in group.matcher.text or "plugin_." in group.matcher.text
        return DeadPart(
            DeadPartKind.UNSCOPED_SERVER,
            f"mcp__{name}",
            reason,
            f"write {code(f'mcp__{scoped}')}",
            f"mcp__{scoped}",
            is_covered,
        )
    if (meant := near_miss(name, known)) and meant not in group.matcher.text.split("__"):
        return DeadPart(
            DeadPartKind.UNFAMILIAR_NAME, name, f"no server here is called {code(name)}", f"did you mean {code(meant)}?"
        )
    return None
