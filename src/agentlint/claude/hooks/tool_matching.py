"""Matchers on the tool events. MCP tools are an open list, so a pattern is called dead only where none could match."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from agentlint.claude import tools
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.matcher import Form, Matcher
from agentlint.claude.hooks.misses import Miss, as_defects
from agentlint.claude.tools import Standing
from agentlint.finding import code, series
from agentlint.spelling import near_miss

if TYPE_CHECKING:
    from agentlint.claude.hooks.section import MatcherGroup

_NAMES_ONLY = "a matcher is compared with the tool's name alone"
_USE_IF = "match the tool here, and put a rule such as `Bash(git *)` or `Edit(*.py)` in the handler's `if`"


@lru_cache(maxsize=1024)
def matched(text: str) -> frozenset[str]:
    """The built-in tools that a matcher may match. A former name stands for its tool."""
    matcher = Matcher(text)
    names = (name for name in (*tools.TOOLS, *tools.ALIASES) if matcher.matches(name) is not False)
    return frozenset(tools.ALIASES.get(name, name) for name in names)


def invalid(group: "MatcherGroup", message: str) -> Defect:
    text, span = group.matcher.text, group.node["matcher"].span
    if text.startswith(("(?i)", "(?P")):
        return Defect(Cause.INVALID_REGEX, span, message, "JavaScript writes `(?i:bash)` and `(?<name>Bash)`")
    remedy = _USE_IF if re.search(r"\w\(|\*\.\w", text) else "write `.*` for any text, or `*` alone for everything"
    return Defect(Cause.INVALID_REGEX, span, message, remedy)


def defects(group: "MatcherGroup") -> list[Defect]:
    matcher, span = group.matcher, group.node["matcher"]
    if re.fullmatch(r"\[[^\]]*\]", matcher.text) and (listed := _tools_in(matcher.text)):
        message = "square brackets match any one letter, so these hooks run for nearly every tool"
        return [Defect(Cause.TOO_WIDE, span.span, message, f"write {code('|'.join(listed))}", is_fatal=False)]
    # `^(Edit|Write)$` is a list of names too.
    anchored = re.fullmatch(r"\^\((?:\?:)?([\w|-]+)\)\$|\^([\w-]+)\$", matcher.text)
    wrapped = re.fullmatch(r"\^?\((?:\?:)?([^()?][^()]*)\)\$?", matcher.text)
    if anchored or matcher.form is Form.NAMES:
        names = Matcher(anchored[1] or anchored[2]) if anchored else matcher
        verdicts = [_name(group, name) for name in names.alternatives]
    else:
        verdicts = [_branch(group, branch) for branch in (Matcher(wrapped[1]) if wrapped else matcher).branches]
    return as_defects(group, verdicts) or _glob(group) or _withheld(group)


def _tools_in(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text) if word in tools.TOOLS or word in tools.ALIASES]


def _name(group: "MatcherGroup", name: str) -> Miss | None:
    standing, meant = tools.judge(name)
    if standing is Standing.TOOL or group.owner.scope.knows("tools", name):
        return None
    if standing is Standing.MCP:
        if miss := _server(group, name):
            return miss
        reason = f"{code(name)} is compared as a whole name, and no tool of the server is called that"
        return None if name.count("__") > 1 else Miss(Cause.NO_SUCH_TOOL, name, reason, f"write {code(name + '__.*')}")
    if standing is Standing.MALFORMED_MCP:
        remedy = "write `mcp__.*` for all MCP tools, or `mcp__SERVER__TOOL` for one"
        return Miss(Cause.NO_SUCH_TOOL, name, f"{code(name)} is not the whole name of an MCP tool", remedy)
    if standing is Standing.UNFAMILIAR:
        reason = f"{code(name)} is no tool that agentlint knows"
        return Miss(Cause.UNFAMILIAR_NAME, name, reason, "check the name, or add it to `known.tools` in the config")
    if standing is Standing.RETIRED:
        remedy = f"its work is done by `{meant}`" if meant else "remove it"
        return Miss(Cause.NO_SUCH_TOOL, name, f"the tool {code(name)} no longer exists", remedy, is_idle=True)
    if standing is Standing.PUNCTUATED:
        joined = "|".join(name.split())
        return Miss(Cause.NO_SUCH_TOOL, name, "a blank does not separate names", f"write {code(joined)}", joined)
    is_slip = standing is Standing.MISSPELLED
    is_idle = meant in matched(group.matcher.text) or standing is Standing.FOREIGN
    remedy = f"did you mean `{meant}`?" if meant else "name a tool, such as `Bash` or `mcp__SERVER__TOOL`, or write `*`"
    return Miss(Cause.NO_SUCH_TOOL, name, f"{code(name)} is not a tool", remedy, meant if is_slip else None, is_idle)


def _branch(group: "MatcherGroup", branch: str) -> Miss | None:
    pattern, bare = Matcher(f"(?:{branch})"), branch.removeprefix("^").removesuffix("$")
    if not bare.startswith("mcp__") and (pattern.is_invalid or matched(pattern.text)):
        return None
    head = re.match(r"\(?([A-Za-z]+)[\w|]*+(\)?(\\?\(|:|\.[*+].)| \w)", bare)
    if head and _tools_in(head[1]) and "mcp" not in bare:
        return Miss(Cause.RULE_AS_MATCHER, branch, f"{_NAMES_ONLY}, never with the rest of {code(branch)}", _USE_IF)
    if odd := _odd_piece(Matcher(branch)):
        reason = f"as a regular expression this needs {'a blank' if odd == ' ' else code(odd)} in the tool's name"
        is_path = odd in ("/", "\\.") and not _tools_in(branch)
        return Miss(Cause.NO_SUCH_TOOL, branch, reason, _USE_IF if is_path else "write names with `|` between them")
    if re.match(r"mcp__\*__[a-z]", bare):
        reason = "in a regular expression `_*` repeats the underscore, and stands for no server"
        return Miss(Cause.NO_SUCH_TOOL, branch, reason, "write `.*`", branch.replace("*", ".*", 1))
    if bare.startswith("mcp__"):
        return _server(group, bare)
    stem = re.sub(r"\.?\*$", "", bare)
    if not re.fullmatch(r"[\w-]+", stem):
        return None
    miss, standing = _name(group, stem), tools.judge(stem)[0]
    # A word in lower case may be part of an MCP tool's name, as `write` is of `mcp__files__write_file`.
    is_alone = not matched(group.matcher.text) and "mcp" not in group.matcher.text and standing is Standing.MISSPELLED
    return miss if stem[0].isupper() or is_alone else None


def _odd_piece(pattern: Matcher) -> str | None:
    """A character that every match must hold and that no tool's name does."""
    depth, pieces = 0, pattern.pieces
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        depth += (piece[0] == "(") - (piece == ")")
        is_odd = re.fullmatch(r"""[ ,:;/!=&"'<>@]|\\[.()/ sAZz*|]""", piece)
        if is_odd and not depth and not following.startswith(("?", "*", "{")):
            return piece
    return None


def _server(group: "MatcherGroup", text: str) -> Miss | None:
    from agentlint.claude.mcp import servers

    written = re.match(r"mcp__([\w-]+?)(?:__|\.\*|$)", text)
    known = servers.names(group.owner.plugin or group.owner.scope)
    if not written:
        return None
    name = written[1]
    if name in known or (written[0].endswith("*") and any(one.startswith(name) for one in known)):
        return None
    if scoped := next((key for key, server in known.items() if servers.tool_part(server.name) == name), None):
        reason = f"the tools of the plugin's own server start with {code(f'mcp__{scoped}__')}"
        is_covered = scoped in group.matcher.text or "plugin_." in group.matcher.text
        return Miss(
            Cause.SERVER, f"mcp__{name}", reason, f"write {code(f'mcp__{scoped}')}", f"mcp__{scoped}", is_covered
        )
    if (meant := near_miss(name, known)) and meant not in group.matcher.text.split("__"):
        return Miss(
            Cause.UNFAMILIAR_NAME, name, f"no server here is called {code(name)}", f"did you mean {code(meant)}?"
        )
    return None


def _glob(group: "MatcherGroup") -> list[Defect]:
    for branch in group.matcher.alternatives if group.matcher.form is Form.REGEX else ():
        if found := re.fullmatch(r"([\w-]+)(\*|:\*|\(\.\*\))", branch):
            meant = found[1] if found[1] in tools.TOOLS else f"{found[1]}.*"
            message = f"{code(branch)} is a regular expression, not a glob or a rule, and matches only by luck"
            span = group.node["matcher"].extent.find(branch)
            return [Defect(Cause.GLOB, span, message, f"write {code(meant)}", is_fatal=False)]
    return []


def _withheld(group: "MatcherGroup") -> list[Defect]:
    agent, matcher = group.owner.agent, group.matcher
    if not agent or not re.fullmatch(r"[\w ,|()^$]+", matcher.text) or "mcp__" in matcher.text:
        return []
    wanted = matched(matcher.text)
    if not wanted or not wanted.isdisjoint(agent.tools.granted):
        return []
    # Only the commonest tools are listed as inherited, and a main agent keeps those that a subagent loses.
    if (agent.tools.inherits or agent.is_main) and not all(map(agent.tools.denial_of, wanted)):
        return []
    message = f"this agent does not have {series(map(code, sorted(wanted)), 'or')}, so these hooks never run"
    return [Defect(Cause.TOOL_WITHHELD, group.node["matcher"].span, message, "match a tool that it has")]
