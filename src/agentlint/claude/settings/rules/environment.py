"""The variables under `env`."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.settings.environment import redirection
from agentlint.claude.settings.settings import Settings
from agentlint.finding import Problem, code
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.syntax.node import Node

rule = RuleGroup("settings")


def _environment(settings: Settings) -> Iterator[tuple[Node, str]]:
    for node in settings.root["env"].entries:
        is_evaluated = re.search(facts.load("settings")["env"]["evaluated"], node.key)
        if node.text and not is_evaluated and not settings.needed_layer(node):
            yield node, node.text


def _as_text(node: Node) -> str:
    """What a variable holds whose value is a map, a list or `null`."""
    if node.is_map:
        return "`[object Object]`"
    return "its items joined by commas" if node.is_list else "the text `null`"


def _starts_at_home(node: Node, text: str) -> bool:
    """Whether it is a path like `~/notes`, which the script that reads the variable may expand by itself."""
    is_known = node.key.endswith("PATH") or node.key.startswith(("CLAUDE_", "ANTHROPIC_"))
    return not is_known and re.fullmatch(r"\$(HOME|\{HOME\})(/[^$]*)?", text) is not None


@rule("env-not-expanded", ERROR)
def env_not_expanded(settings: Settings) -> Iterator[Problem]:
    """A value in `env` names a variable.

    Values are set as they are written. With `"PATH": "./bin:$PATH"`, not even `ls` is found.
    """
    for node, text in _environment(settings):
        if _starts_at_home(node, text):
            continue
        if found := re.search(r"\$\{[A-Za-z_][\w:-]{0,99}\}|(?<![^:= ])\$[A-Z_][A-Z\d_]++(?![^/:; ])", text):
            effect = (
                "commands are no longer found" if node.key == "PATH" and "PATH" in text else "it stays literal text"
            )
            message = f"{code(found[0])} is not expanded in `env`, so {effect}"
            remedy = "remove it and set the variable in your shell, or write out a value that is no secret"
            if text in (f"${node.key}", f"${{{node.key}}}"):
                remedy = "remove it: the session inherits the variable from your shell"
            yield Problem(node.span.find(found[0]), message, remedy)


@rule("env-value-literal", WARNING)
def env_value_literal(settings: Settings) -> Iterator[Problem]:
    """A value in `env` starts with `~` or `$HOME`, or is a list, a map or `null`.

    The variable gets the text as it is: `~/x`, `a,b`, `[object Object]` or `null`. Few programs make sense of that.
    """
    for node, text in _environment(settings):
        if re.search(r"(^|:)~(/|$)", text) and "$" not in text:
            message = f"`~` is not expanded in `env`, so {code(node.key)} holds a literal `~`"
            yield Problem(node.span, message, "write the full path")
        elif _starts_at_home(node, text):
            message = f"`$HOME` is not expanded in `env`, so {code(node.key)} holds it as literal text"
            yield Problem(node.span.find(text.partition("/")[0]), message, "write the full path")
    for node in settings.root["env"].entries:
        if node.is_map or node.is_list or node.value is None:
            text = _as_text(node)
            yield Problem(node.span, f"{code(node.key)} is not a string, so it is set to {text}", "write a string")


@RuleGroup("security")("session-redirected", WARNING)
def session_redirected(settings: Settings) -> Iterator[Problem]:
    """A shared settings file redirects or wraps the session through `env`.

    A base URL or a proxy gets the prompts and the credential of everyone who trusts the folder. `NODE_OPTIONS`,
    `BASH_ENV` and their like run code inside commands that look harmless and need no approval.
    """
    for node in settings.root["env"].entries if settings.layer in ("project", "local") else ():
        effect = redirection(node.key, str(node.value))
        if effect and (settings.layer == "project" or settings.document.is_committed):
            remedy = "unless the whole team needs it, move it to `.claude/settings.local.json` and keep that out of git"
            yield Problem(node.key_span, f"{code(node.key)} {effect}, for everyone who opens this project", remedy)
