"""Content between a rule's parentheses that Claude Code accepts and can never match."""

import re

from agentlint.claude import facts
from agentlint.claude.permissions.grammar.rule import GRANTING, Flaw, FlawKind, PermissionRule, RulePlace, domain_rules
from agentlint.finding import code

_ONE_EACH = "write a separate rule for each"


def content_flaw(rule: PermissionRule, place: RulePlace) -> Flaw | None:
    content, known = rule.content, facts.load("permissions")
    if content is None or content == "*":
        return None
    name, value = rule.parameter or ("", "")
    if name and name == known["main_parameter"].get(rule.tool) and value != "*":
        return Flaw(FlawKind.CONTENT_IGNORED, f"`{name}` cannot be matched as a parameter", rule.holding(value))
    if name in known["parameters"].get(rule.tool, ()) and place in ("ask", "deny"):
        return None
    if rule.tool in known["path_tools"]:
        consulted = "Read" if rule.tool in ("Read", "Glob", "Grep") else "Edit"
        if rule.tool == consulted or place == "if":
            return _path_flaw(rule, content)
        reason = f"paths are compared only with `Read` and `Edit` rules, never with `{rule.tool}` rules"
        return Flaw(FlawKind.CONTENT_IGNORED, reason, (f"{consulted}({content})",), f"write `{consulted}(PATH)`")
    if rule.tool == "Bash":
        return _pattern_flaw(rule, content) or _line_flaw(rule, content, place)
    if rule.tool == "WebFetch" and not re.fullmatch(r"domain:([\w*-][\w.*-]*|\[[\w:]+\])", content):
        reason = "only the host name is compared, without a path, port, blank or list"
        return Flaw(FlawKind.DOMAIN, reason, domain_rules(content), "write `domain:HOST`")
    if rule.tool == "WebSearch":
        return Flaw(
            FlawKind.CONTENT_IGNORED, "search words are never compared", advice="write `WebSearch`, for every search"
        )
    return _name_flaw(rule, content, place) if rule.tool in ("Agent", "Skill") else None


def _alternatives(text: str) -> list[str]:
    """The text once for each choice in its first `{a,b}`, or nothing."""
    braces = re.search(r"(?<![\\$])\{([^{},]*+,[^{}]*+)\}", text)
    choices = braces[1].split(",", 99) if braces else []
    return [text[: braces.start()] + choice.strip() + text[braces.end() :] for choice in choices if braces]


def _path_flaw(rule: PermissionRule, path: str) -> Flaw | None:
    if variable := re.match(r"!?/{0,2}(\$\{?(\w+)\}?|%(\w+)%)(?=[/\\]|$)", path):
        anchor = facts.load("permissions")["anchor_for"].get(variable[2] or variable[3])
        if anchor is not None or variable[1].isupper():
            meant = () if anchor is None else rule.holding(anchor + (path[variable.end() :] or "/**"))
            advice = "start the path with `/` for the project, `~/` for home or `//` for the root"
            return Flaw(FlawKind.VARIABLE, f"{code(variable[1])} is not expanded", meant, advice)
    if choices := _alternatives(path):
        return Flaw(FlawKind.PATH, "braces are literal characters, not a list", rule.holding(*choices), _ONE_EACH)
    if ", " in path or re.search(r",[*.~/]|\*,", path):
        return Flaw(
            FlawKind.JOINED, "a rule takes one path, not a list", rule.holding(*re.split(r", *", path)), _ONE_EACH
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
        return Flaw(FlawKind.PATH, f"{code(path)} alone names no file", meant)
    if path.startswith(("!/", "!./", "!~/")):
        meant = rule.holding(f"!{path[3:]}") if path.startswith("!./") else ()
        return Flaw(
            FlawKind.PATH, "an exception must be a plain relative pattern", meant, "write `!name` after a relative rule"
        )
    return None


def _pattern_flaw(rule: PermissionRule, pattern: str) -> Flaw | None:
    stem = pattern.removesuffix(":*")
    if not pattern.strip():
        return Flaw(FlawKind.MALFORMED, "its parentheses hold no command", advice="write `Bash`, or add a command")
    if re.search(r"\*(, ?|\|)\w", pattern) and pattern.endswith("*") and not re.search(r"[\"'{]|\| ", pattern):
        parts = re.split(r"(?<=\*), ?" if "," in pattern else r"(?<=[: ]\*)\|", pattern)
        if len(parts) > 1 and (len({part.split(" ")[0] for part in parts}) == 1 or "," in pattern):
            return Flaw(FlawKind.JOINED, "a rule takes one command, not a list", rule.holding(*parts), _ONE_EACH)
    if stem != pattern and stem != stem.strip():
        return Flaw(FlawKind.COLON_STAR, "the blank counts as part of the prefix", rule.holding(f"{stem.strip()} *"))
    # A star in quotes or in `*.py` may well be typed as it stands.
    if stem != pattern and "*" in stem and not re.search(r"""["']|\*\.\w""", stem):
        meant = rule.holding(stem if stem.endswith("*") else f"{stem} *")
        return Flaw(FlawKind.COLON_STAR, "before a final `:*` every other `*` is a literal star", meant)
    if re.fullmatch(r"[\w ./-]+: \*", pattern) and _takes_no_colon(pattern.partition(":")[0]):
        return Flaw(FlawKind.COLON_STAR, "the colon in `: *` is a literal colon", rule.holding(f"{pattern[:-3]} *"))
    if re.match(r"[\w ./-]+:\* ", pattern) and _takes_no_colon(pattern.partition(":")[0]):
        meant = rule.holding(pattern.replace(":* *", " *").replace(":* ", " * ").replace(":*", " *"))
        return Flaw(FlawKind.COLON_STAR, "`:*` means a prefix only at the end, so this colon is literal", meant)
    if "*" not in pattern and pattern != pattern.strip():
        meant = rule.holding(pattern.strip() + (" *" if pattern.endswith(" ") and pattern[0] != " " else ""))
        return Flaw(
            FlawKind.COMMAND, "an exact command is not trimmed, and no command starts or ends with a blank", meant
        )
    if re.match(r"\^\w|[\w -]*\([\w -]+(\|[\w -]+)+\)|[\w -]+(\\s[+*]|\.\+|\.\*\$$)", pattern):
        return Flaw(FlawKind.COMMAND, "only `*` is special, and this is no regular expression", advice=_ONE_EACH)
    if re.match(r"([\w-]+ )?\{[\w ,-]+\}( \*|:\*)$", pattern) and (choices := _alternatives(pattern)):
        return Flaw(FlawKind.COMMAND, "braces are literal characters, not a list", rule.holding(*choices), _ONE_EACH)
    return None


def _takes_no_colon(command: str) -> bool:
    """Whether its last word is a program, subcommand or option. A script such as `test:unit` does have a colon."""
    words = command.split() or [""]
    is_subcommand = len(words) == 2 and words[0] in facts.load("permissions")["with_subcommands"]
    return len(words) == 1 or words[-1].startswith("-") or is_subcommand


def _line_flaw(rule: PermissionRule, pattern: str, place: RulePlace) -> Flaw | None:
    """A pattern meets one simple command at a time, so the shell's operators and redirects are not there to match."""
    if not re.search(r"[&;|>$]", pattern):
        return None
    from agentlint.syntax.shell import Script

    stem, granting = rule.pattern.removesuffix(":*"), place in GRANTING
    script = Script(stem)
    commands = [command for command in script.commands if "command_substitution" not in command.within]
    if script.errors or not commands:
        return None
    is_exact = "*" not in pattern.replace("\\*", "")
    if granting and not is_exact and stem.lstrip('"').startswith("$"):
        advice = "write the command as it is run, such as a path from the project's root"
        return Flaw(
            FlawKind.VARIABLE, "variables are not expanded, and a command that starts with one asks", advice=advice
        )
    # Where Claude Code gives up on judging the parts, deny and ask rules and exact allow rules meet the whole line.
    if "$" in stem and (is_exact or not granting):
        return None
    if place in ("deny", "ask") and {"cd", "git"} <= {command.name for command in commands}:
        return None
    # "Don't ask again" saves a line as it ran, so in an allow rule a star within a word is the line's own glob.
    has_wildcard = re.search(r"(^| )\*( |$)|\*$", stem) if granting else "*" in stem
    kind = FlawKind.COMMAND if has_wildcard or place in ("ask", "if") else FlawKind.COMMAND_LINE
    for operator in filter(None, (command.after for command in commands)):
        works = place in ("deny", "ask") if operator == "|" else is_exact and place not in ("ask", "if")
        if not works:
            return Flaw(kind, f"each side of `{operator}` is judged on its own, never the whole line", advice=_ONE_EACH)
    redirect = next((one.operator for command in commands for one in command.redirects if ">" in one.operator), None)
    if redirect and (place == "if" or not is_exact):
        advice = "drop the redirect: an `Edit(PATH)` rule governs its target"
        return Flaw(kind, f"a command is compared without its `{redirect}` redirect", advice=advice)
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
        return Flaw(FlawKind.JOINED, "a rule takes one name, not a list", rule.holding(*names), _ONE_EACH)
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
        advice = f"write {code(rule.holding(name.split()[0])[0])}, which covers any arguments"
        return Flaw(FlawKind.NAME, "a skill's arguments are never compared", advice=advice)
    return None
