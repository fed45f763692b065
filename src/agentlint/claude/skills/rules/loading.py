"""Whether a skill or a command can be found and run, by a person and by the model."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.frontmatter.reading import frontmatter_of
from agentlint.claude.skills.hand_over import asks_for, has_same_job, loses_nothing
from agentlint.claude.skills.skill import Skill, by_any_name, skill_of
from agentlint.finding import Label, Problem, code
from agentlint.keeping import kept
from agentlint.project.scope import Scope, is_readme
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Span
from agentlint.syntax.node import Cause

rule = RuleGroup("skills")
_DESCRIBE = "add a `description` to the frontmatter that says what it does and when to use it"


def _top(skill: Skill) -> Span:
    return skill.document.source.line(1)


def _lacks_description(skill: Skill) -> Span | None:
    """Where to say so, unless a fault in the header is the cause, or the model is not meant to see it."""
    if skill.description or not skill.model_may_run:
        return None
    fault, frontmatter, declaration = skill.document.fault, frontmatter_of(skill.document), skill.declaration
    if (fault and fault.cause is not Cause.NO_HEADER) or not frontmatter or frontmatter.cut:
        return None
    if declaration and declaration["description"]:
        return None
    return skill.root["description"].key_span if "description" in skill.fields else _top(skill)


@rule("skill-not-listed", ERROR, when=Skill.lacks_description)
def skill_not_listed(skill: Skill) -> Iterator[Problem]:
    """A plugin's skill has no description.

    It can be typed, but it is left out of the list from which the model chooses.
    """
    if skill.plugin and not skill.is_command and (span := _lacks_description(skill)):
        yield Problem(span, "this plugin's skill has no usable description, so the model never sees it", _DESCRIBE)


@rule("skill-without-description", WARNING, when=Skill.lacks_description)
def skill_without_description(skill: Skill) -> Iterator[Problem]:
    """A project's skill, or a plugin's command, has no description.

    The model gets only the first line of the skill, and does not see the command at all. `description: ""` on a command
    is taken to ask for that.
    """
    if skill.is_command != bool(skill.plugin) or skill.namesake or not (span := _lacks_description(skill)):
        return
    if skill.is_command and skill.fields.get("description") != "" and not is_readme(skill.document.path):
        yield Problem(span, "this plugin's command has no usable description, so the model never sees it", _DESCRIBE)
    elif not skill.is_command and not isinstance(skill.fields.get("description"), list | dict):
        yield Problem(span, "this skill has no description, so the model chooses it by its first line alone", _DESCRIBE)


@rule("readme-becomes-command", WARNING, when=Skill.lacks_description)
def readme_becomes_command(skill: Skill) -> Iterator[Problem]:
    """A README lies in `commands/`, where every Markdown file is a command."""
    document = skill.document
    if skill.is_command and document.name == "README.md" and not skill.fields and not document.scope.is_collection:
        yield Problem(_top(skill), f"this README loads as {code(f'/{skill.id}')}", "move it out of `commands/`")


@rule("description-cut", WARNING)
def description_cut(skill: Skill) -> Iterator[Problem]:
    """A skill's `description` and `when_to_use` are together longer than 1,536 characters.

    The model never sees the rest, which is often the part that says when to use the skill.
    """
    limit = facts.load("skills")["listing_limit"]
    if (length := len(skill.description)) > limit and skill.model_may_run:
        message = f"the model sees only the first {limit:,} of these {length:,} characters"
        node = skill.root["description"] or skill.root["when_to_use"]
        yield Problem(node.key_span, message, "shorten it, and put when to use it first")


@rule("nobody-can-invoke", ERROR)
def nobody_can_invoke(skill: Skill) -> Iterator[Problem]:
    """The model is barred from a skill that no person can type.

    `user-invocable: false`, or a space in the folder's name, leaves only the model to run it.
    """
    if skill.model_may_run or skill.user_may_run or any(each.node.key == "user-invocable" for each in skill.violations):
        return
    if hidden := skill.root["user-invocable"] if not skill.is_on("user-invocable") else None:
        message = f"`disable-model-invocation` is set too, so nobody can run this {skill.noun}"
        yield Problem(hidden.key_span, message, "remove one of the two")
    else:
        message = f"{code(skill.name)} cannot be typed and the model is barred from it, so nobody can run it"
        yield Problem(_top(skill), message, "rename it without the space")


@rule("name-cannot-be-typed", WARNING)
def name_cannot_be_typed(skill: Skill) -> Iterator[Problem]:
    """The folder of a skill, or the file of a command, has a space in its name.

    What follows the space is taken for an argument, so only the model can run it.
    """
    is_typed = " " not in skill.document.path or skill.user_may_run
    if not is_typed and skill.model_may_run and "user-invocable" not in skill.fields:
        yield Problem(_top(skill), f"{code(f'/{skill.id}')} cannot be typed", "rename it without the space")


@kept
def _hides(scope: Scope) -> dict[str, Skill]:
    """The hidden namesake of each command that has one, by the command's path."""
    skills = (skill_of(document) for document in scope.of(kinds.SKILL))
    return {winner.document.path: skill for skill in skills if (winner := skill.hidden_by) and winner.is_command}


def _clashes(skill: Skill, *, with_same_job: bool) -> Iterator[Problem]:
    """A command and a skill get their finding in the command, whichever wins."""
    scope, name = skill.document.scope, code(f"/{skill.id}")

    def is_reported(hidden: Skill, winner: Skill) -> bool:
        return not loses_nothing(hidden, winner) and has_same_job(hidden, winner) == with_same_job

    if (winner := skill.hidden_by) and (skill.is_command or not winner.is_command) and not skill.refusal:
        if is_reported(skill, winner):
            path = paths.relative(winner.document.path, scope.root)
            message = f"{name} runs {path}, so this {skill.noun} never runs"
            yield Problem(_top(skill), message, "rename or remove one", [Label(_top(winner), "runs in its place")])
    elif skill.is_command and (hidden := _hides(scope).get(skill.document.path)) and is_reported(hidden, skill):
        message = f"in a plugin the command wins, so {name} runs this file and never the skill of that name"
        remedy = "rename one, or remove the command: a skill can be typed too"
        if asks_for(skill, hidden):
            remedy = "add `disable-model-invocation: true` here, which leaves the name to the skill for the model"
        yield Problem(_top(skill), message, remedy, [Label(_top(hidden), "hidden")])


@rule("skill-name-clash", ERROR, when=Skill.has_neighbours)
def skill_name_clash(skill: Skill) -> Iterator[Problem]:
    """A command and a skill, or two of either, have one name.

    Only one of them runs. In a project the skill beats the command, and in a plugin the command beats the skill. A copy
    is left alone, as is a command that only hands over to its skill: in a plugin, by naming the skill's file.
    """
    return _clashes(skill, with_same_job=False)


@rule("skill-name-shared", WARNING, when=Skill.has_neighbours)
def skill_name_shared(skill: Skill) -> Iterator[Problem]:
    """A command and a skill have one name and one job.

    Only one of them runs, so edits to the other have no effect. A plugin's command that asks for its skill by name gets
    itself again, unless it has `disable-model-invocation`.
    """
    return _clashes(skill, with_same_job=True)


@rule("skill-name-taken", WARNING, when=Skill.has_neighbours)
def skill_name_taken(skill: Skill) -> Iterator[Problem]:
    """A skill's `name` belongs to another skill or command.

    The name of a folder or a file beats it, and of two equal names the first wins. The skill still runs by its folder.
    """
    scope, alias = skill.document.scope, skill.alias
    if alias and alias != skill.name and not skill.hidden_by:
        other = by_any_name(scope).get(alias)
        if other and other.document.real_path != skill.document.real_path:
            message = f"{code(alias)} runs {paths.relative(other.document.path, scope.root)}, and not this {skill.noun}"
            yield Problem(skill.root["name"].span, message, f"write {code(skill.name)}")


@rule("reserved-skill-name", ERROR)
def reserved_skill_name(skill: Skill) -> Iterator[Problem]:
    """A project's skill is called `claude-api`.

    Other built-in skills can be replaced, but Claude Code keeps this one and drops the project's.
    """
    if skill.is_reserved:
        message = f"the built-in {code(skill.name)} cannot be replaced, so this skill will not load"
        yield Problem(_top(skill), message, "rename the folder")
