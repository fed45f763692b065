"""The open lists as an editor offers them: tools, models and the values of matchers."""

from collections.abc import Sequence

from agentlint.claude import facts, tools
from agentlint.finding import code
from agentlint.project.host import Known

_TOOL_LISTS = ("tools", "disallowedTools", "allowed-tools", "disallowed-tools", "allow", "ask", "deny")
_TOOL_NOTES = (
    (tools.WRITING, "It changes files."),
    (tools.RUNNING, "It runs commands."),
    (tools.SEARCH, "An agent gets it only if it is listed and the agent has no Bash."),
    (tools.CONDITIONAL, "Only some sessions have it."),
    (tools.MAIN_ONLY, "It is for the main conversation, and not for subagents."),
)


def open_words(keys: Sequence[str], known: Known) -> dict[str, str]:
    """The values for the last of the keys, each with its meaning."""
    event, key = ("", "", *keys)[-2:]
    if key == "model":
        return {name: _model(name) for name in (*facts.load("models")["aliases"], *sorted(known.get("models", ())))}
    words, takes_tools = {}, key in _TOOL_LISTS
    if key == "matcher":
        hooks = facts.load("hooks")
        words = dict.fromkeys(hooks["values"].get(event, ()), f"A value that {code(event)} is matched by.")
        takes_tools = event in hooks["compared"]["tool"]
    if takes_tools:
        words |= {name: _tool(name) for name in sorted({*tools.TOOLS, *known.get("tools", ())})}
    return words


def _tool(name: str) -> str:
    if name not in tools.TOOLS:
        return "A tool that your configuration adds."
    return " ".join(["A built-in tool.", *(note for names, note in _TOOL_NOTES if name in names)])


def _model(name: str) -> str:
    if name == "inherit":
        return "The model of the conversation that starts this one."
    is_alias = name in facts.load("models")["aliases"]
    return (
        "An alias, which Claude Code turns into a current model."
        if is_alias
        else "A model that your configuration adds."
    )
