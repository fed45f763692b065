"""Tool lists whose names are right, and that still give the agent more or less than they seem to."""

from collections.abc import Iterator

from agentlint.claude.agents.agent import Agent
from agentlint.claude.agents.dropped_tools import WHOLE_TOOL
from agentlint.claude.tools import SEARCH, WRITING
from agentlint.finding import Label, Problem, code, series
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup
from agentlint.rules.violations import explain

rule = RuleGroup("agents")
_PLUGIN_HOOK = "a `PreToolUse` hook in the plugin's `hooks/hooks.json`"


@rule("tools-not-a-list", ERROR)
def tools_not_a_list(agent: Agent) -> Iterator[Problem]:
    """`tools` or `disallowedTools` is blank, a map or a boolean.

    Claude Code reads it as an empty list. With such a `tools`, the agent starts with no tools, while the model is told
    that it has them all. To inherit every tool, leave the key out.
    """
    tools = agent.root["tools"]
    if agent.is_json:
        return
    if tools and tools.value in (None, ""):
        remedy = "list the tools that it needs, or write `[]` for none: without the key it gets every tool"
        yield Problem(tools.span, "`tools` is blank, so this agent gets no tools", remedy)
    for violation in agent.violations:
        node = violation.node
        if node.key in ("tools", "disallowedTools") and node.value is not None:
            whole = "this agent gets no tools" if node.key == "tools" else "nothing is denied"
            problem = explain(violation, whole if len(node.pointer) == 1 else "it is dropped")
            yield problem._replace(help="write names, as in `Read, Grep`", fix=None)


@rule("tool-pattern-ignored", ERROR, when=Agent.has_special_tool_entries)
def tool_pattern_ignored(agent: Agent) -> Iterator[Problem]:
    """An entry of `tools` has a pattern, as in `Bash(git diff *)`.

    Claude Code discards the pattern and grants the whole tool. It neither limits nor pre-approves anything.
    """
    tools = agent.tools
    scoped = [entry for entry in tools.listed if entry.pattern not in WHOLE_TOOL]
    done = (
        {"Agent", *(tools.tool_of(entry) for entry in tools.listed if entry.pattern in WHOLE_TOOL)} if scoped else set()
    )
    for entry in scoped:
        if (tool := tools.tool_of(entry)) in tools.granted and tool not in done:
            done.add(tool)
            limits = "`permissions.deny` in the settings or a `PreToolUse` hook"
            remedy = f"drop {tool}, or limit it with {_PLUGIN_HOOK if agent.plugin else limits}"
            yield Problem(
                entry.span,
                f"the pattern in {code(entry.text)} narrows nothing, so this agent gets all of {tool}",
                remedy,
            )


@rule("deny-removes-whole-tool", ERROR, when=Agent.has_special_tool_entries)
def deny_removes_whole_tool(agent: Agent) -> Iterator[Problem]:
    """An entry of `disallowedTools` has a pattern, as in `Bash(git push *)`.

    Claude Code discards the pattern and takes the whole tool away.
    """
    tools = agent.tools
    scoped = [entry for entry in tools.denied if entry.pattern not in WHOLE_TOOL]
    wanted = {tools.tool_of(entry) for entry in tools.listed} if scoped else set()
    done = {tools.tool_of(entry) for entry in tools.denied if entry.pattern in WHOLE_TOOL} if scoped else set()
    for entry in scoped:
        if (tool := tools.tool_of(entry)) and tool not in done and (tools.inherits or tool in wanted):
            done.add(tool)
            message = f"the pattern in {code(entry.text)} is discarded, so this agent loses all of {tool}"
            remedy = "move the rule to `permissions.deny` in the settings, where it binds the whole session"
            yield Problem(entry.span, message, f"move the rule to {_PLUGIN_HOOK}" if agent.plugin else remedy)


@rule("tool-listed-and-denied", WARNING)
def tool_listed_and_denied(agent: Agent) -> Iterator[Problem]:
    """A tool is in both `tools` and `disallowedTools`.

    The denial wins, so the agent never gets the tool, although `tools` tells a reviewer that it does.
    """
    tools = agent.tools
    for entry in tools.listed if tools.denied else ():
        denial = (tool := tools.tool_of(entry)) and tools.denial_of(tool)
        if denial and denial.pattern in WHOLE_TOOL:
            message = f"{code(entry.name)} is listed in `tools`, but the agent never gets it"
            yield Problem(
                entry.span, message, "drop it from one of the two lists", [Label(denial.span, "removed here")]
            )


@rule("tool-withheld", WARNING, when=Agent.has_special_tool_entries)
def tool_withheld(agent: Agent) -> Iterator[Problem]:
    """`tools` lists a tool that no subagent gets, such as `AskUserQuestion`.

    It works only if the agent is the session's main one. A subagent should end with its questions instead.
    """
    withheld = [entry for entry in agent.tools.listed if agent.tools.is_withheld(entry)]
    if withheld and agent.tools.can_start and not agent.is_main:
        message = f"a subagent never gets {series(code(entry.name) for entry in withheld)}"
        yield Problem(withheld[0].span, message, "remove it, unless the agent runs with `--agent`")


@rule("memory-grants-write", WARNING)
def memory_grants_write(agent: Agent) -> Iterator[Problem]:
    """`memory` gives Write and Edit to an agent whose `tools` leave both out.

    They are not confined to the memory folder, so a read-only agent can change any file. `disallowedTools` takes them
    away again, and the agent still receives its notes.
    """
    if agent.tools.has_memory:
        reasons = {tool: grant.reason for tool, grant in agent.tools.granted.items() if tool in WRITING}
        if set(reasons.values()) == {"memory"}:
            message = f"`memory` gives this agent {series(reasons)}, for any file"
            remedy = "add `disallowedTools: Write, Edit`, or list them in `tools` if that is meant"
            yield Problem(agent.root["memory"].key_span, message, remedy)


@rule("deny-leaves-write", WARNING)
def deny_leaves_write(agent: Agent) -> Iterator[Problem]:
    """`disallowedTools` takes Edit away and leaves Write, which replaces whole files."""
    tools = agent.tools
    denial = tools.denial_of("Edit")
    has_write = denial and "Write" in tools.granted and tools.granted["Write"].reason != "listed"
    if (
        denial
        and has_write
        and denial.pattern in WHOLE_TOOL
        and all(tools.judge(e)[1] != "Write" for e in tools.denied)
    ):
        message = "denying Edit leaves Write, so this agent can still change files"
        yield Problem(denial.span, message, "deny `Write` and `NotebookEdit` too")


@rule("no-search-tool", INFO)
def no_search_tool(agent: Agent) -> Iterator[Problem]:
    """An agent that inherits its tools and is denied Bash cannot search.

    Claude Code sends Grep and Glob only when `tools` lists them, and otherwise searches through Bash.
    """
    tools = agent.tools
    if (
        tools.inherits
        and (denial := tools.denial_of("Bash"))
        and denial.pattern in WHOLE_TOOL
        and not any(map(tools.denial_of, SEARCH))
    ):
        yield Problem(denial.span, "without Bash this agent cannot search: Grep and Glob come only with a `tools` list")
