"""Why a rule does nothing, whether Claude Code skips it or keeps it and never finds a match."""

import re
from collections.abc import Collection
from functools import lru_cache

from agentlint.claude.permissions.grammar.commands import is_program, rule_for_command
from agentlint.claude.permissions.grammar.content import content_flaw
from agentlint.claude.permissions.grammar.rule import (
    GRANTING,
    MAX_STUDIED,
    Flaw,
    FlawKind,
    PermissionRule,
    RulePlace,
    parse,
    rejection,
)
from agentlint.claude.tools import REPLACED_BY, RULE_NAMES, Standing, judge
from agentlint.finding import code
from agentlint.spelling import fold, respelling

_MAX_REPAIRS = 3
_MAX_SPELLINGS = 32


@lru_cache(maxsize=1024)
def flaw_of(text: str, place: RulePlace, extra_tools: Collection[str] = ()) -> Flaw | None:
    """The first thing wrong with one rule in this list. Each spelling that it offers is itself free of flaws."""
    flaw = _first_flaw(text, place, extra_tools)
    if flaw is None:
        return None
    spellings, excess = flaw.spellings, flaw.excess
    for _ in range(_MAX_REPAIRS if len(spellings) <= _MAX_SPELLINGS else 0):
        further = [(spelling, _first_flaw(spelling, place, extra_tools)) for spelling in spellings]
        if not any(found for _, found in further):
            return flaw._replace(spellings=tuple(dict.fromkeys(spellings)), excess=excess)
        excess = excess or next((found.excess for _, found in further if found and found.excess), "")
        spellings = tuple(new for old, found in further for new in (found.spellings if found else (old,)))
        if len(spellings) > _MAX_SPELLINGS or any(found and not found.spellings for _, found in further):
            break
    return flaw._replace(spellings=())


def _first_flaw(text: str, place: RulePlace, extra_tools: Collection[str]) -> Flaw | None:
    if place == "if" and not text:
        return None
    if place == "allowed-tools":
        text = re.sub(r"\$\{(CLAUDE_\w+)\}", r"\1", text)  # A skill fills these in before it reads the rule.
    rule = parse(text)
    if len(text) > MAX_STUDIED:
        return rejection(rule, place)
    is_known = rule.name in RULE_NAMES or rule.name in extra_tools
    flaw = _joined(rule, place) or (None if is_known else _name_flaw(rule, place))
    flaw = flaw or rejection(rule, place) or content_flaw(rule, place)
    if flaw and place == "allowed-tools":
        return flaw._replace(spellings=tuple(re.sub(r"\bCLAUDE_\w+", r"${\g<0>}", one) for one in flaw.spellings))
    if flaw or is_known or "*" in rule.name or rule.name.startswith("mcp__"):
        return flaw
    return Flaw(FlawKind.UNFAMILIAR_TOOL, f"{code(rule.name)} is no tool that agentlint knows", advice="check the name")


def _joined(rule: PermissionRule, place: RulePlace) -> Flaw | None:
    if rule.content is not None and ")" not in rule.content and rule.name.isidentifier():
        return None
    first, *others = re.split(r"(?<=\))[\s,;|&]{1,9}(?=[A-Z]\w*+(?:\(|$|,)|mcp__)", rule.text.strip())
    head, opening, rest = first.partition("(")
    *names, last = re.split(r"[\s,;|&]+", head.strip())
    parts = [*names, last + opening + rest, *others]
    rules = [parse(part) for part in parts]
    if len(parts) < 2 or not all(one.name in RULE_NAMES or one.name.startswith("mcp__") for one in rules):
        return None
    if place == "if":
        return Flaw(FlawKind.JOINED, "`if` takes one rule, with no operators", advice="write one handler for each rule")
    return Flaw(
        FlawKind.JOINED, "several rules in one string are read as one", tuple(parts), "give each its own string"
    )


def _name_flaw(rule: PermissionRule, place: RulePlace) -> Flaw | None:
    """What is wrong where the rule names no tool. `judge` says what the name is, and this what the rule should be."""
    name, tail = rule.name, rule.text[len(rule.name) :]
    if "(" in name or ")" in name or not name.strip():
        return None
    if fold(name).startswith("mcp"):
        return _mcp_name_flaw(rule, place)
    if flaw := _misread(rule, tail, place) or _bare_command(rule, place):
        return flaw
    standing, tool = judge(name)
    if standing is Standing.RETIRED:
        meant = (tool + tail,) if tool else ()
        excess = "cover every file, and not notebooks alone" if name == "NotebookRead" and not tail else ""
        return Flaw(FlawKind.RETIRED_TOOL, f"the tool {code(name)} no longer exists", meant, "remove the rule", excess)
    if standing in (Standing.STAR, Standing.WILDCARD) and re.fullmatch(r"[\w*]+", name):
        return Flaw(FlawKind.TOOL_WILDCARD, "`if` takes no `*` in a tool's name") if place == "if" else None
    if spelled := respelling(name, RULE_NAMES):
        return Flaw(FlawKind.WRONG_TOOL, f"the tool is spelled `{spelled}`", (spelled + tail,))
    reason = f"{code(name)} is not a tool"
    if tool and re.fullmatch(r"[\w -]+", name):
        is_whole_shell = tool == "Bash" and not tail and standing is Standing.FOREIGN
        return Flaw(FlawKind.WRONG_TOOL, reason, (tool + tail,), excess="cover every command" if is_whole_shell else "")
    return None if name.isidentifier() else Flaw(FlawKind.WRONG_TOOL, reason, advice="write `Tool` or `Tool(content)`")


def _misread(rule: PermissionRule, tail: str, place: RulePlace) -> Flaw | None:
    """A blank, a `!` or a pattern that Claude Code takes for a part of the tool's name."""
    name = rule.name
    if name.strip() in RULE_NAMES:
        return Flaw(FlawKind.WRONG_TOOL, "the blank counts as part of the tool's name", (name.strip() + tail,))
    if name.startswith("!"):
        return Flaw(FlawKind.WRONG_TOOL, "`!` does not negate a rule", advice="name what the rule should match")
    glued = re.fullmatch(r"([A-Za-z]+)(?:[: ] ?(.+)|\[(.+)\])", rule.text)
    if glued and (glued[1] in RULE_NAMES or glued[1] in REPLACED_BY):
        tool, pattern = glued[1], glued[2] or glued[3]
        meant = rule_for_command(pattern, place) if tool == "Bash" else f"{tool}({pattern})"
        return Flaw(
            FlawKind.WRONG_TOOL, f"{code(name)} is read as a tool's name", (meant,), "put the pattern in parentheses"
        )
    return None


def _bare_command(rule: PermissionRule, place: RulePlace) -> Flaw | None:
    """A command in place of a rule, such as `make` and `npm publish`, or a program as a tool, such as `Git(push)`."""
    name, content = rule.name, (rule.content or "").strip()
    if is_program(name.lower()) and name not in REPLACED_BY:
        program = name.lower()
        command = content if re.match(rf"{re.escape(program)}\b", content) else f"{program} {content}".strip()
    elif not content and re.match(r"(\./[\w./-]*+|[a-z][\w.-]*+)( |:\*|$)", name) and not name.isidentifier():
        command = name.strip()
    else:
        return None
    return Flaw(FlawKind.WRONG_TOOL, f"{code(name)} is not a tool", (rule_for_command(command, place),))


def _mcp_name_flaw(rule: PermissionRule, place: RulePlace) -> Flaw | None:
    name, tail = rule.name, rule.text[len(rule.name) :]
    form = "write `mcp__SERVER` or `mcp__SERVER__TOOL`"
    if not name.startswith("mcp__"):
        if name in REPLACED_BY or (name == "mcp*" and place not in GRANTING):
            return None
        pieces = re.split(r"__|[:/.]", name)
        is_clear = len(pieces[0]) == 3 and len(pieces) > (2 if "/" in name else 1)  # `MCP/x` may name a tool alone.
        meant = ("__".join(["mcp", *pieces[1:]]) + tail,) if is_clear else ()
        return Flaw(
            FlawKind.MCP, "the names of MCP tools start with `mcp__`, with two underscores between parts", meant, form
        )
    if name.endswith(("__", ":*", "__.*")):
        stem = re.sub(r"(__)?(:\*|\.\*)?$", "", name, count=1)
        return Flaw(FlawKind.MCP, f"no tool's name ends in {code(name[len(stem) :])}", (stem + tail,), form)
    if odd := re.search(r"[^\w*-]", name):
        # In `mcp__a.b`, the dot may part a server from its tool as well as stand in the server's name.
        is_in_server = odd.start() < name.rfind("__") or name.startswith("mcp__plugin:")
        meant = (re.sub(r"[. :]", "_", name) + tail,) if is_in_server else ()
        meant = (name.replace(".*", "*") + tail,) if ".*" in name else meant
        return Flaw(FlawKind.MCP, f"no MCP tool has {code(odd[0])} in its name", meant, form)
    if place == "if" and ("*" in name or name.count("__") < 2):
        return Flaw(FlawKind.MCP, "`if` takes the full name of one MCP tool", advice="select the server with `matcher`")
    return None
