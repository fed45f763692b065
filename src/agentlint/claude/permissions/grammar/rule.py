"""The grammar of a rule, and what makes Claude Code skip one as it loads."""

import re
from enum import Enum, auto
from typing import Literal, NamedTuple

from agentlint.claude import facts
from agentlint.finding import code, series

RulePlace = Literal["allow", "ask", "deny", "if", "allowed-tools"]
GRANTING = ("allow", "allowed-tools")
ONE_EACH = "write a separate rule for each"
MAX_STUDIED = 2_000
"""A longer rule is matched as usual, but not searched for flaws in its content or compared with other rules."""


class FlawKind(Enum):
    MALFORMED = auto()  # Not `Tool` or `Tool(content)`.
    JOINED = auto()  # Several rules in one string.
    WRONG_TOOL = auto()  # Plainly meant for a known tool.
    RETIRED_TOOL = auto()
    UNFAMILIAR_TOOL = auto()  # Perhaps a tool that is newer than agentlint.
    TOOL_WILDCARD = auto()
    CONTENT_IGNORED = auto()  # The tool's rules are never compared with such content.
    COLON_STAR = auto()
    COMMAND = auto()
    COMMAND_LINE = auto()  # A list or pipe whose parts may be allowed anyway, or that matches only its own text.
    VARIABLE = auto()
    PATH = auto()
    DOMAIN = auto()
    MCP = auto()
    NAME = auto()  # Of an agent or a skill.
    ASK_BY_NAME = auto()


class Flaw(NamedTuple):
    """Why a rule does nothing. `reason` is a clause that can follow a colon."""

    kind: FlawKind
    reason: str
    spellings: tuple[str, ...] = ()  # The rules that together do what was meant, if that is clear.
    advice: str = ""
    excess: str = ""  # What the spellings do beyond what was written. They are then a hint, and never a fix.

    @property
    def help(self) -> str:
        if not self.spellings:
            return self.advice
        written = f"write {series(map(code, self.spellings), limit=5)}"
        return f"{written} only if it may {self.excess}" if self.excess else written


class PermissionRule(NamedTuple):
    text: str
    name: str  # The tool as written.
    content: str | None  # As written, between the parentheses.

    @property
    def tool(self) -> str:
        """The tool's name today."""
        return str(facts.load("tools")["aliases"].get(self.name, self.name))

    @property
    def is_whole_tool(self) -> bool:
        return self.content in (None, "*")

    @property
    def pattern(self) -> str:
        """The content without the optional escapes of parentheses and backslashes."""
        content = self.content or ""
        return re.sub(r"\\([()\\])", r"\1", content) if "\\" in content else content

    @property
    def parameter(self) -> tuple[str, str] | None:
        """The two halves of `name:value`."""
        name, colon, value = self.pattern.partition(":")
        return (name.strip(), value.strip()) if colon and name.strip().isidentifier() and value.strip() else None

    def holding(self, *contents: str) -> tuple[str, ...]:
        """Rules for the same tool with other contents."""
        return tuple(f"{self.name}({content})" for content in contents)


def parse(text: str) -> PermissionRule:
    """The content runs from the first `(` to a final `)`. Any other text is all name, and `rejection` says why."""
    name, _, rest = text.partition("(")
    content = rest[:-1]
    is_escaped = (len(content) - len(content.rstrip("\\"))) % 2
    return (
        PermissionRule(text, name, content)
        if name and rest.endswith(")") and not is_escaped
        else PermissionRule(text, text, None)
    )


def rejection(rule: PermissionRule, place: RulePlace) -> Flaw | None:
    """Why Claude Code skips the rule. One that it keeps may still match nothing: see `flaw_of`."""
    name, content = rule.name, rule.content
    if not name.strip():
        return Flaw(FlawKind.MALFORMED, "it names no tool", advice="write `Tool` or `Tool(content)`")
    if "(" in name or ")" in name:
        return _unbalanced(rule.text)
    if content == "":
        return Flaw(FlawKind.MALFORMED, "its parentheses are empty", advice="put a pattern between them")
    if name[0].islower() and "_" not in name:
        return Flaw(
            FlawKind.WRONG_TOOL, "a tool's name starts with a capital", advice="write `Tool` or `Tool(content)`"
        )
    if "*" in name and place in GRANTING and not re.match(r"mcp__[^*]+?__", name):
        advice = "name each tool, or each server as `mcp__SERVER__*`"
        return Flaw(
            FlawKind.TOOL_WILDCARD, "a rule that allows may have a `*` only after `mcp__SERVER__`", advice=advice
        )
    if content is None:
        return None
    if name.startswith("mcp__"):
        return _mcp_rejection(rule, content, place)
    if name == "Bash" and content == ":*":
        return Flaw(FlawKind.MALFORMED, "no command stands before `:*`", ("Bash",), excess="cover every command")
    if ":*" in content and name != "Grep" and name in facts.load("permissions")["path_tools"]:
        path = content.removesuffix(":*").rstrip("/")
        meant = () if ":" in path or not path else rule.holding(path if re.search(r"\*|\.\w+$", path) else f"{path}/**")
        return Flaw(FlawKind.COLON_STAR, "`:*` belongs to Bash rules", meant, "use `*` and `**`")
    if name == "WebFetch" and content != "*" and ("://" in content or not content.startswith("domain:")):
        return domain_flaw("WebFetch takes `domain:` and a host name", content)
    if name == "WebSearch" and content != "*" and ("*" in content or "?" in content):
        return search_flaw("WebSearch takes no wildcard")
    return None


def domain_flaw(reason: str, content: str) -> Flaw:
    """With the WebFetch rules for the hosts in a URL, a bare host or a list of them."""
    hosts, excess = [], ""
    for part in content.split(","):
        address = re.sub(r"(?i)^\s*((domain|host|url)\s*[:=]\s*)?([\w*]+://)?", "", part)
        host = re.split(r"[/:\s]", address)[0]
        hosts += [host[1:], f"*{host}"] if host.startswith(".") else [host]
        if address[len(host) :].strip("/*: "):
            excess = "cover every page and port of the host"
    is_clear = all(re.fullmatch(r"[\w.*-]+", host) and ("." in host or host in ("*", "localhost")) for host in hosts)
    spellings = tuple(f"WebFetch(domain:{host})" for host in hosts) if is_clear else ()
    return Flaw(FlawKind.DOMAIN, reason, spellings, "write `domain:HOST`", excess)


def search_flaw(reason: str) -> Flaw:
    return Flaw(FlawKind.CONTENT_IGNORED, reason, ("WebSearch",), excess="cover every search")


def _unbalanced(text: str) -> Flaw:
    if text.startswith("(") or "(" not in text:
        return Flaw(
            FlawKind.MALFORMED, "it is not of the form `Tool(content)`", advice="write `Tool` or `Tool(content)`"
        )
    if text.count("(") > text.count(")"):
        return Flaw(FlawKind.MALFORMED, "its `(` is never closed", (f"{text})",))
    head, _, tail = text.rpartition(")")
    if not tail:
        return Flaw(FlawKind.MALFORMED, "a backslash escapes its closing parenthesis", advice="remove the backslash")
    reason = f"{code(tail) if tail.strip() else 'a blank'} follows its closing parenthesis"
    if tail in (":*", " *", "*", "/*", "/**"):
        return Flaw(FlawKind.MALFORMED, reason, (f"{head}{tail})",))
    is_remark = re.fullmatch(r"[\s,;.]*+((#|//).*)?", tail)
    return Flaw(FlawKind.MALFORMED, reason, (f"{head})",) if is_remark else (), "move it inside, or remove it")


def _mcp_rejection(rule: PermissionRule, content: str, place: RulePlace) -> Flaw | None:
    names_tool = rule.name.count("__") > 1
    if names_tool and rule.parameter and place not in GRANTING:
        return None
    meant: tuple[str, ...] = ()
    if content in ("*", ":*", "*:*"):
        meant = (rule.name,)
    elif not names_tool and re.fullmatch(r"[\w*, -]+", content):
        meant = tuple(f"{rule.name}__{tool.strip()}" for tool in content.split(","))
    reason = "an MCP rule takes parentheses only in deny and ask, as `mcp__SERVER__TOOL(parameter:value)`"
    return Flaw(FlawKind.MCP, reason, meant, "remove the rule, or drop the parentheses if it may cover every call")


def alternatives(text: str) -> list[str]:
    """The text once for each choice in its first `{a,b}`, or nothing."""
    braces = re.search(r"(?<![\\$])\{([^{},]*+,[^{}]*+)\}", text)
    choices = braces[1].split(",", 99) if braces else []
    return [text[: braces.start()] + choice.strip() + text[braces.end() :] for choice in choices if braces]
