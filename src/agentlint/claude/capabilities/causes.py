"""Why an agent has or lacks a tool, and why something that was in force no longer is."""

from agentlint.capabilities.records import Why
from agentlint.claude import kinds
from agentlint.claude.agents.agent import Agent
from agentlint.claude.frontmatter.reading import frontmatter_of
from agentlint.claude.settings.settings import settings_of
from agentlint.claude.tools import SEARCH
from agentlint.finding import code
from agentlint.project.document import Document
from agentlint.syntax.node import Node


def of_tool(agent: Agent, tool: str) -> Why:
    """Why the agent has the tool, or what takes it away. Only the place, if it is just not listed."""
    tools = agent.tools
    if denial := tools.denial_of(tool):
        return Why("removed by `disallowedTools`", denial.span)
    grant = tools.granted.get(tool) or tools.granted.get(tool.removesuffix("__*"))
    if tool in SEARCH and not grant and tools.covers(tool):
        return Why("implied by Bash", of_tool(agent, "Bash").span)
    if grant and grant.reason == "memory":
        return Why("added by `memory`", agent.root["memory"].key_span)
    if grant and grant.reason == "listed" and grant.entry:
        return Why("listed in `tools`", grant.entry.span)
    if tools.star:
        return Why("`*` in `tools` grants every tool", tools.star.span)
    if fault := agent.document.fault:
        return Why(f"the header is lost: {fault.text}", fault.span)
    return Why("inherited, since there is no `tools` key") if tools.inherits else Why("", agent.root["tools"].key_span)


def of_loss(old: Node, document: Document) -> Why:
    """Why a value that was in force is not in the document as it is now. Empty if it was simply removed."""
    return _skipped(document) or _unread(old, document) or Why()


def _skipped(document: Document) -> Why | None:
    if fault := document.fault:
        return Why(f"the {'header is lost' if document.frontmatter else 'file is skipped'}: {fault.text}", fault.span)
    file = settings_of(document) if document.kind is kinds.SETTINGS else None
    if file and file.refusal:
        fatal = next((violation.node.span for violation in file.violations if not violation.is_lenient), None)
        return Why(f"the file is skipped: {file.refusal}", fatal)
    return None


def _unread(old: Node, document: Document) -> Why | None:
    """A key on the way to the value that is still written, but under another name or past the header's end."""
    before, after = old.tree.root, document.root
    frontmatter = frontmatter_of(document)
    cut = frontmatter.cut if frontmatter else None
    if cut and old.pointer and old.pointer[0] in cut.lost_keys:
        return Why(f"the header now ends above {code(str(old.pointer[0]))}", cut.fence)
    for step in old.pointer:
        if isinstance(step, str) and before[step] and not after[step]:
            for entry in after.entries:
                if entry.value == before[step].value and not before[entry.key]:
                    return Why(f"{code(step)} was renamed {code(entry.key)}", entry.key_span)
        before, after = before[step], after[step]
    return None
