"""What keeps an agent from loading, or makes one out of a file that is none."""

from collections.abc import Iterator

from agentlint.claude import facts, kinds, losses
from agentlint.claude.agents.agent import Agent, is_wrapper
from agentlint.claude.frontmatter.reading import frontmatter_of
from agentlint.claude.layout.collections import is_documentation
from agentlint.finding import Label, Problem, code
from agentlint.project.document import Document
from agentlint.project.scope import is_readme
from agentlint.rules.files import faults
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.rules.violations import explain
from agentlint.schemas.validation import Breach, violations
from agentlint.spelling import respelling
from agentlint.syntax.node import Cause

rule = RuleGroup("agents")
_ADD_HEADER = "start it with `name` and `description` between two lines of `---`, or move it out of `agents/`"


@rule("no-frontmatter", ERROR)
def no_frontmatter(agent: Agent) -> Iterator[Problem]:
    """A file among a project's agents has no frontmatter.

    Claude Code skips it without a message. A README is left alone.
    """
    if not agent.plugin and agent.document.fault and not is_documentation(agent.document.name):
        yield from (problem._replace(help=_ADD_HEADER) for problem in faults(agent.document, Cause.NO_HEADER))


@rule("file-becomes-agent", ERROR)
def file_becomes_agent(agent: Agent) -> Iterator[Problem]:
    """A file without frontmatter lies in a plugin's `agents/`.

    There every Markdown file is an agent, a README too. It is offered to the model with every tool and a stock
    description.
    """
    if agent.plugin:
        consequence = f"it loads as the agent {code(agent.id)}, with every tool and no description"
        yield from (
            problem._replace(help=_ADD_HEADER) for problem in faults(agent.document, Cause.NO_HEADER, consequence)
        )


def _required(agent: Agent, key: str, consequence: str) -> Iterator[Problem]:
    frontmatter = frontmatter_of(agent.document)
    violation = agent.faulty_fields.get(key)
    if (
        violation
        and frontmatter
        and not (frontmatter.cut and key in frontmatter.cut.lost_keys)
        and not is_readme(agent.document.path)
    ):
        yield explain(violation, consequence)


@rule("invalid-agent-name", ERROR, fixable=True)
def invalid_agent_name(agent: Agent) -> Iterator[Problem]:
    """A project's agent has no usable `name`.

    It must be a string of up to 256 characters, with no `:` and no leading `-`. Only a plugin's agent falls back to its
    file name.
    """
    if not agent.plugin:
        yield from _required(agent, "name", "this agent will not load")


@rule("missing-description", ERROR, fixable=True)
def missing_description(agent: Agent) -> Iterator[Problem]:
    """An agent has no `description`, or one that is not text.

    A project's agent then does not load. A plugin's agent gets a stock description, so the model cannot tell when to
    use it.
    """
    if not agent.description:
        yield from _required(
            agent,
            "description",
            "the model cannot tell when to use this agent" if agent.plugin else "this agent will not load",
        )


@rule("duplicate-agent-name", ERROR)
def duplicate_agent_name(agent: Agent) -> Iterator[Problem]:
    """Two agents have one name.

    Only one loads, and directory order decides which. In a project, sub-folders do not keep names apart.
    """
    if other := agent.hidden_by:
        message = f"another agent is also called {code(agent.name)}, so only one of the two loads"
        yield Problem(
            agent.root["name"].span, message, "rename or remove one", [Label(other.root["name"].span, "the same name")]
        )


@rule("built-in-name-misspelled", WARNING)
def built_in_name_misspelled(agent: Agent) -> Iterator[Problem]:
    """An agent's name differs from a built-in's only in case.

    Replacing a built-in agent takes its exact name: `explore` loads beside `Explore`, which stays in use.
    """
    built_in = (
        None
        if agent.plugin or agent.document.scope.is_collection
        else respelling(agent.name, facts.load("agents")["built_in"])
    )
    if built_in and built_in != agent.name and agent.root["name"]:
        message = f"{code(agent.name)} does not replace the built-in {code(built_in)}, so both load"
        yield Problem(agent.root["name"].span, message, f"write {code(built_in)} to replace it, or choose another name")


@rule("invalid-agents-json", ERROR, fixable=True, kinds=[kinds.AGENTS_JSON])
def invalid_agents_json(document: Document) -> Iterator[Problem]:
    """A value in `--agents` JSON has the wrong type or is missing.

    Unlike frontmatter, this form is strict: `tools` must be a list and `maxTurns` a number. One bad value makes Claude
    Code print an error and exit.
    """
    loss = losses.of_file(document)
    if (wrapper := document.root["agents"]) and is_wrapper(wrapper):
        yield Problem(wrapper.key_span, f"the agents are wrapped in `agents`, so {loss}", "put them at the top level")
        return
    for violation in violations(document.root, "agents-json"):
        is_inline = violation.node.pointer[1:2] in (("hooks",), ("mcpServers",))
        if violation.breach is not Breach.UNKNOWN_KEY and not is_inline:
            yield explain(violation, loss)
