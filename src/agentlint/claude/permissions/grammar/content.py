"""Content between a rule's parentheses that Claude Code accepts and can never match."""

import re

from agentlint.claude import facts
from agentlint.claude.permissions.grammar.commands import command_flaw
from agentlint.claude.permissions.grammar.rule import (
    GRANTING,
    ONE_EACH,
    Flaw,
    FlawKind,
    PermissionRule,
    RulePlace,
    alternatives,
    domain_flaw,
    search_flaw,
)
from agentlint.finding import code


def content_flaw(rule: PermissionRule, place: RulePlace) -> Flaw | None:
    content, known = rule.content, facts.load("permissions")
    if content is None or content == "*":
        return None
    if flaw := _parameter_flaw(rule, place):
        return flaw
    if rule.parameter and rule.parameter[0] in known["parameters"].get(rule.tool, ()) and place in ("ask", "deny"):
        return None
    if rule.tool in known["path_tools"]:
        return _path_flaw(rule, content) if rule.tool in ("Read", "Edit") or place == "if" else _unconsulted(rule)
    if rule.tool == "Bash":
        return command_flaw(rule, content, place)
    if rule.tool == "WebFetch" and not re.fullmatch(r"domain:([\w*-][\w.*-]*|\[[\w:]+\])", content):
        return domain_flaw("only the host name is compared, without a path, port, blank or list", content)
    if rule.tool == "WebSearch":
        return search_flaw("search words are never compared")
    return _name_flaw(rule, content, place) if rule.tool in ("Agent", "Skill") else None


def _parameter_flaw(rule: PermissionRule, place: RulePlace) -> Flaw | None:
    """The name of one of the tool's inputs, where it is taken for a part of the pattern."""
    known, named = facts.load("permissions"), re.fullmatch(r" *+(\w++) *+([:=]) *+(.+)", rule.pattern)
    if not named:
        return None
    name, sign, value = named.groups()
    is_main = name == known["main_parameter"].get(rule.tool) or (name == "path" and rule.tool in known["path_tools"])
    if is_main and value != "*":
        return Flaw(FlawKind.CONTENT_IGNORED, f"`{name}` cannot be matched as a parameter", rule.holding(value.strip()))
    if sign == "=" and name in known["parameters"].get(rule.tool, ()) and place in ("ask", "deny"):
        meant = rule.holding(name + ":" + value.strip("\"' "))
        return Flaw(FlawKind.CONTENT_IGNORED, "a parameter takes `:` before its value, not `=`", meant)
    return None


def _unconsulted(rule: PermissionRule) -> Flaw:
    """A path on a file tool other than Read and Edit."""
    searches = rule.tool in ("Glob", "Grep")
    consulted = "Read" if searches else "Edit"
    excess = "cover reading those files too" if searches else ""
    if rule.tool == "NotebookEdit" and not rule.pattern.endswith(".ipynb"):
        excess = "cover other files than notebooks"
    reason = f"paths are compared only with `Read` and `Edit` rules, never with `{rule.tool}` rules"
    meant = (f"{consulted}({rule.content})",)
    return Flaw(FlawKind.CONTENT_IGNORED, reason, meant, f"write `{consulted}(PATH)`", excess)


def _path_flaw(rule: PermissionRule, path: str) -> Flaw | None:
    if variable := re.match(r"!?/{0,2}(\$\{?(\w+)\}?|%(\w+)%)(?=[/\\]|$)", path):
        anchor = facts.load("permissions")["anchor_for"].get(variable[2] or variable[3])
        if anchor is not None or variable[1].isupper():
            is_clear = anchor is not None and not path.startswith("!")
            meant = rule.holding(anchor + (path[variable.end() :] or "/**")) if is_clear else ()
            advice = "start the path with `/` for the project, `~/` for home or `//` for the root"
            return Flaw(FlawKind.VARIABLE, f"{code(variable[1])} is not expanded", meant, advice)
    if choices := alternatives(path):
        return Flaw(FlawKind.PATH, "braces are literal characters, not a list", rule.holding(*choices), ONE_EACH)
    is_in_folder_name = re.match(r"[~/][^,*]*/[^,*./]++, \w[^,]*$", path)  # As in `~/Work/Acme, Inc/**`.
    if (", " in path and not is_in_folder_name) or re.search(r",[*.~/]|\*,", path):
        return Flaw(
            FlawKind.JOINED, "a rule takes one path, not a list", rule.holding(*re.split(r", *", path)), ONE_EACH
        )
    if path[0] in " \"'":
        return Flaw(FlawKind.PATH, "quotes and blanks count as part of the path", rule.holding(path.strip(" \"'")))
    if re.search(r"^\^|[\w)]\$$|\.[*+]\\\.|\\\..*[|$]|\([^()|]*+\|[^()]*+\)|^[^|]*\*[^|]*+\|", path[:300]):
        return Flaw(
            FlawKind.PATH, "paths are matched as in .gitignore, not as regular expressions", advice="use `*` and `**`"
        )
    # With a drive letter, the rule is for Windows.
    if re.search(r"\\\w|[\w*]\\\*\*", path) and not re.match(r"/*[A-Za-z]:", path):
        return Flaw(
            FlawKind.PATH, "a backslash does not separate folders", rule.holding(re.sub(r"\\+", "/", path)), "use `/`"
        )
    if re.search(r"(^|/)\[{1,2}(\.\.\.)?[a-z]\w++\]{1,2}(/|\.\w|$)", path):
        meant = rule.holding(re.sub(r"[\[\]]", r"\\\g<0>", path))
        return Flaw(FlawKind.PATH, "brackets stand for any one of the characters in them", meant)
    if ".." in path.split("/"):
        return Flaw(FlawKind.PATH, "a pattern cannot climb with `..`", advice="start the path with `~/` or `//`")
    if path in (".", "./", "/", "~", "~/", "//"):
        meant = rule.holding({".": "./", "~": "~/"}.get(path, path) + "**")
        advice = "write `/**` for the project, or `//**` for the whole disk"
        return Flaw(FlawKind.PATH, f"{code(path)} alone names no file", () if path == "/" else meant, advice)
    if path.startswith(("!/", "!./", "!~/")):
        meant = rule.holding(f"!{path[3:]}") if path.startswith("!./") else ()
        return Flaw(
            FlawKind.PATH, "an exception must be a plain relative pattern", meant, "write `!name` after a relative rule"
        )
    return None


def _name_flaw(rule: PermissionRule, content: str, place: RulePlace) -> Flaw | None:
    is_agent, parameter = rule.tool == "Agent", facts.load("permissions")["parameters"][rule.tool][0]
    if place == "if":
        advice = "test the name in the hook's own code"
        return Flaw(FlawKind.NAME, "`if` never compares an agent's name", advice=advice) if is_agent else None
    if is_agent and place in GRANTING:
        return None  # Agents start unasked anyway.
    if "," in content or "|" in content:
        names = [name.strip() for name in re.split(r"[,|]", content)]
        return Flaw(FlawKind.JOINED, "a rule takes one name, not a list", rule.holding(*names), ONE_EACH)
    name = content if is_agent else re.sub(r"[ :]\*$", "", content).removeprefix("/")
    if place == "ask":
        star = "*" if not is_agent and content.endswith((" *", ":*")) else ""
        meant = rule.holding(f"{parameter}:{name.strip()}{star}")
        return Flaw(FlawKind.ASK_BY_NAME, "an ask rule is never compared with a bare name", meant)
    if "*" in name:
        meant = rule.holding(f"{parameter}:{name}") if place == "deny" else ()
        return Flaw(FlawKind.NAME, "a `*` in the name is a literal star", meant, "write `Skill(PREFIX *)`")
    if name != name.strip():
        return Flaw(FlawKind.NAME, "the blank counts as part of the name", rule.holding(content.strip()))
    if " " in name and not is_agent:
        meant = rule.holding(name.split()[0])
        return Flaw(FlawKind.NAME, "a skill's arguments are never compared", meant, excess="cover any arguments")
    return None
