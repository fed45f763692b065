"""The faults that can be made in the agents of several hosts. Each host adopts those that it has."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.agent_files.definition import AgentDefinition, is_documentation
from agentlint.finding import Label, Problem, code, series
from agentlint.keeping import kept
from agentlint.project.archives import is_archive, is_blank
from agentlint.project.document import Stray
from agentlint.project.scope import Scope
from agentlint.rules import edits
from agentlint.rules.files import faults
from agentlint.rules.registry import ERROR, RuleGroup
from agentlint.rules.violations import explain
from agentlint.schemas.validation import Breach, Violation
from agentlint.source import Span
from agentlint.syntax.header_values import cut_at_hash
from agentlint.syntax.node import Cause

agents, frontmatter, layout = (RuleGroup(group).shared for group in ("agents", "frontmatter", "layout"))


@layout("agent-not-discovered", ERROR)
def agent_not_discovered(stray: Stray) -> Iterator[Problem]:
    """An agent lies where its host does not look, or has the wrong extension.

    Nothing is said. A file that has a twin which loads, that another definition names, or that is called a draft or
    a template, is left alone.
    """
    if stray.meant == "agent" and not is_excused(stray):
        yield Problem(stray.source.first_line, f"{stray.why}, so this agent will not load", stray.remedy)


def is_excused(stray: Stray) -> bool:
    """Whether it has a twin that loads, is named by a file that loads, or is called a draft or a template."""
    stems, mentioned = _loaded(stray.scope)
    words = re.findall(r"[^\W_]+", paths.relative(stray.path, stray.scope.root))
    is_put_aside = any(is_archive(word) or is_blank(word) for word in words)
    return stray.name.partition(".")[0].lstrip("_") in stems or stray.name in mentioned or is_put_aside


@kept
def _loaded(scope: Scope) -> tuple[set[str], set[str]]:
    """The stems of the files that are read, and the names of the files that they mention."""
    documents = [document for document in scope.documents if not isinstance(document, Stray)]
    words = (word for document in documents for word in re.findall(r"[\w.-]+", document.source.text))
    return {document.name.partition(".")[0] for document in documents}, {word.rstrip(".") for word in words}


@frontmatter("frontmatter-not-first", ERROR, fixable=True)
def frontmatter_not_first(agent: AgentDefinition) -> Iterator[Problem]:
    """The file does not start with a line of `---`.

    A blank line, a comment or a code fence above the header hides it. The agent vanishes, or in OpenCode loads with
    every tool.
    """
    return faults(agent.document, Cause.HEADER_NOT_FIRST)


@frontmatter("frontmatter-unclosed", ERROR, fixable=True)
def frontmatter_unclosed(agent: AgentDefinition) -> Iterator[Problem]:
    """The header has no closing `---`.

    The agent vanishes, or in OpenCode loads with every tool.
    """
    return faults(agent.document, Cause.HEADER_UNCLOSED)


@frontmatter("invalid-yaml", ERROR, fixable=True)
def invalid_yaml(agent: AgentDefinition) -> Iterator[Problem]:
    """The header is not YAML.

    An unquoted `*`, a `: ` in plain text or a key that is given twice is enough, though Claude Code lets all three
    pass. The agent vanishes, or in OpenCode loads with every tool and no message.
    """
    return faults(agent.document, Cause.YAML)


@frontmatter("value-cut-at-hash", ERROR, fixable=True)
def value_cut_at_hash(agent: AgentDefinition) -> Iterator[Problem]:
    """A `#` in an unquoted description starts a comment.

    In `see issue #12`, the model gets only `see issue`. A real comment, with a space after the `#`, is left alone.
    """
    header = agent.document.frontmatter
    if header and " #" in header.text:
        yield from cut_at_hash(agent.root["description"])


@agents("no-frontmatter", ERROR)
def no_frontmatter(agent: AgentDefinition) -> Iterator[Problem]:
    """A file among the agents has no frontmatter.

    It is no agent without a `description`. A README, and notes in a subfolder, are left alone.
    """
    document = agent.document
    if document.name.endswith(".agent.md") or not (is_documentation(document.path) or document.subfolders):
        for problem in faults(document, Cause.NO_HEADER):
            yield problem._replace(help="start it with `name` and `description` between two lines of `---`")


def _has_violations(agent: AgentDefinition) -> object:
    return agent.violations


def _rule_for(violation: Violation, agent: AgentDefinition) -> str:
    if agent.is_leftover(violation.node):
        return "copied-claude-agent"
    if violation.meant or violation.instead:
        return "misspelled-key"
    if (
        violation.breach in (Breach.MISSING_KEY, Breach.BAD_VALUE)
        and violation.node.parent.pointer == agent.root.pointer
    ):
        ids = {"description": "missing-description", "name": "invalid-agent-name"}
        return ids.get(violation.node.key, "invalid-agent-field")
    return "invalid-agent-field"


def _explained(agent: AgentDefinition, rule: str) -> Iterator[Problem]:
    for violation in agent.violations:
        if _rule_for(violation, agent) == rule:
            problem = explain(violation, agent.loss_of(violation))
            is_about_the_file = not violation.node and not violation.instead and len(violation.node.pointer) == 1
            yield problem._replace(span=agent.anchor) if is_about_the_file else problem


@agents("copied-claude-agent", ERROR)
def copied_claude_agent(agent: AgentDefinition) -> Iterator[Problem]:
    """An agent for Claude Code was copied to a host that has other fields and tools.

    Codex and Gemini CLI drop it, and OpenCode does not start. One finding says all that must change.
    """
    if leftovers := agent.leftovers:
        first, *others = sorted(leftovers, key=lambda each: each.node.key != "tools")
        keys = series(code(each.node.key) for each in leftovers)
        message = f"{keys} {'are' if others else 'is'} written for Claude Code, so {agent.loss}"
        related = [Label(each.node.key_span, "and this") for each in others]
        yield Problem(first.node.span, message, "; ".join(each.remedy for each in leftovers), related)


@agents("missing-description", ERROR, when=_has_violations)
def missing_description(agent: AgentDefinition) -> Iterator[Problem]:
    """An agent has no `description`.

    The host needs one to offer the agent to the model, and drops the agent without it.
    """
    return _explained(agent, "missing-description")


@agents("invalid-agent-name", ERROR, when=_has_violations)
def invalid_agent_name(agent: AgentDefinition) -> Iterator[Problem]:
    """An agent has no usable `name`.

    The file's name does not stand in. Gemini CLI takes only lower-case letters, digits, `-` and `_`.
    """
    return _explained(agent, "invalid-agent-name")


@agents("invalid-agent-field", ERROR, fixable=True, when=_has_violations)
def invalid_agent_field(agent: AgentDefinition) -> Iterator[Problem]:
    """A field of an agent is missing, unknown, or has a value that its host refuses.

    One is enough to lose the whole agent, and OpenCode does not even start. Codex and Gemini CLI refuse unknown keys.
    """
    return _explained(agent, "invalid-agent-field")


@agents("misspelled-key", ERROR, fixable=True)
def misspelled_key(agent: AgentDefinition) -> Iterator[Problem]:
    """A key is a misspelling of a field, or its name in another host.

    Codex and Gemini CLI drop the agent. OpenCode and Copilot CLI ignore the key, so a misnamed limit limits nothing.
    """
    yield from _explained(agent, "misspelled-key")
    for entry, meant in agent.misnamed_fields:
        if not agent.is_leftover(entry):
            message = f"{code(entry.key)} is not a field here, so {agent.loss_without(meant)}"
            if remedy := agent.other_shapes.get(entry.key):
                yield Problem(entry.key_span, message, remedy)
            else:
                yield Problem(entry.key_span, message, f"write {code(meant)}", fix=edits.rename_key(entry, meant))


@agents("duplicate-agent-name", ERROR)
def duplicate_agent_name(agent: AgentDefinition) -> Iterator[Problem]:
    """Two agents have one name.

    Only one loads: by the names of the files, the first in Codex and Copilot CLI, and the last in Gemini CLI.
    """
    if not agent.refusal and (winner := agent.replaced_by):
        span = agent.name_span
        message = f"{code(winner.document.name)} is also called {code(agent.name)}, so {agent.loss}"
        yield Problem(span, message, "rename one of the two")


def missing_file(agent: AgentDefinition, written: str, span: Span, loss: str) -> Iterator[Problem]:
    """For a path that starts at the folder of the agent's file. One that other machines may have is left alone."""
    scope = agent.scope
    path = paths.join(paths.parent(agent.document.path), written)
    if re.match(r"[~/]|\w:", written) or scope.is_collection or not paths.is_within(path, scope.boundary):
        return
    if scope.files.kind(path) or scope.workspace.is_ignored(path):
        return
    if scope.files.kind(from_root := paths.join(scope.root, written)):
        meant = paths.relative(from_root, paths.parent(agent.document.path))
        remedy = f"the path starts at this file's folder: write {code(meant)}"
    elif name := scope.files.meant_name(path):
        remedy = f"did you mean {code(name)}?"
    else:
        remedy = "correct the path, or restore the file"
    yield Problem(span, f"{code(written)} does not exist, so {loss}", remedy)


OF_HEADERS = (frontmatter_not_first, frontmatter_unclosed, value_cut_at_hash)
OF_FIELDS = (invalid_agent_field, misspelled_key)
