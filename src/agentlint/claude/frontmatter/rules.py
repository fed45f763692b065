"""The header of an agent, a skill or a command: whether Claude Code finds it, parses it and reads all of it."""

import re
from collections.abc import Iterator

from agentlint.claude import kinds
from agentlint.claude.definition import Definition, ModelName, judge_model
from agentlint.claude.frontmatter.reading import frontmatter_of
from agentlint.finding import Fix, Label, Problem, code, series
from agentlint.project.document import Document
from agentlint.rules import edits
from agentlint.rules.files import Unparsed, faults
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup
from agentlint.source import Span
from agentlint.syntax.header_values import PROSE_FIELDS, cut_at_hash
from agentlint.syntax.node import Cause

rule = RuleGroup("frontmatter")


def _header_faults(unparsed: Unparsed, cause: Cause) -> Iterator[Problem]:
    document = unparsed.document
    # A plugin's agent has every tool without its header, so getting the header back can only take some away.
    narrows = document.kind is kinds.AGENT and document.scope.is_plugin
    for problem in faults(document, cause) if document.is_native else ():
        yield problem._replace(fix=problem.fix and problem.fix._replace(safe=narrows and _keeps_its_name(document)))


def _keeps_its_name(document: Document) -> bool:
    """Without its header a plugin's agent goes by its file's name, which its callers may use."""
    named = re.search(r"""(?m)^name:[ \t]*["']?([^"'\r\n]*)""", document.source.text)
    return not named or named[1].strip() == document.name.rpartition(".")[0]


@rule("frontmatter-not-first", ERROR, fixable=True)
def frontmatter_not_first(unparsed: Unparsed) -> Iterator[Problem]:
    """The file does not start with a line of `---`.

    A blank line, a comment or a title above the header hides it. A project's agent then vanishes, a plugin's agent
    gets every tool, and a skill loses all its fields.
    """
    return _header_faults(unparsed, Cause.HEADER_NOT_FIRST)


@rule("frontmatter-unclosed", ERROR, fixable=True)
def frontmatter_unclosed(unparsed: Unparsed) -> Iterator[Problem]:
    """The header has no closing `---`.

    Claude Code then finds no header at all. `--` and `...` do not close it.
    """
    return _header_faults(unparsed, Cause.HEADER_UNCLOSED)


@rule("invalid-yaml", ERROR, fixable=True)
def invalid_yaml(unparsed: Unparsed) -> Iterator[Problem]:
    """The header is not YAML, even after Claude Code's repair pass.

    Every field is lost. The commonest cause is an unindented `<example>` block after the description, as older guides
    show it. Write `description: |` and indent the text.
    """
    return _header_faults(unparsed, Cause.YAML)


@rule("frontmatter-cut", ERROR)
def frontmatter_cut(definition: Definition) -> Iterator[Problem]:
    """A `---` inside the header ends it early.

    Claude Code ends the header at the first `---`, even within a value, a comment or a table. The keys after it become
    prompt text, so an agent that loses `tools` gets every tool.
    """
    yield from faults(definition.document, Cause.HEADER_CUT)
    frontmatter = frontmatter_of(definition.document)
    if definition.root and frontmatter and (cut := frontmatter.cut):
        lost = f"{series(map(code, cut.lost_keys))} below it {'is' if len(cut.lost_keys) == 1 else 'are'} not read"
        effect = lost if cut.lost_keys else "the value is cut short"
        if "tools" in cut.lost_keys and not definition.root["tools"]:
            effect += " and this agent gets every tool"
        remedy = "remove it: the first `---` closes the header, wherever it stands"
        yield Problem(cut.fence, f"the frontmatter ends at this `---`, so {effect}", remedy)


@rule("yaml-repaired", INFO, fixable=True)
def yaml_repaired(definition: Definition) -> Iterator[Problem]:
    """The header is not valid YAML, and loads only because Claude Code repairs it.

    The repair pass quotes top-level values and replaces leading tabs. It also breaks `|` and `>` blocks and turns
    trailing comments into values, so a harmless edit can lose the whole header. Other tools reject the file.
    """
    frontmatter = frontmatter_of(definition.document)
    if definition.root and frontmatter and frontmatter.repaired_at:
        fix = Fix("write the header as Claude Code repairs it", tuple(frontmatter.repairs), safe=True)
        message = "this line is not valid YAML, and loads only after Claude Code's repair"
        yield Problem(
            frontmatter.repaired_at,
            message,
            "quote the value, and indent with spaces",
            fix=None if any(_joined_comments(definition)) else fix,
        )


def _joined_comments(definition: Definition) -> Iterator[tuple[str, Span]]:
    frontmatter = frontmatter_of(definition.document)
    for edit in frontmatter.repairs if frontmatter and definition.root else ():
        source = definition.document.source
        key = source.line_at(edit.start).text.partition(":")[0]
        comment = source.text.find(" #", edit.start, edit.end)
        if comment >= 0 and frontmatter and key in frontmatter.fields and key not in (*PROSE_FIELDS, "argument-hint"):
            yield key, Span(source, comment + 1, edit.end)


@rule("comment-joins-value", ERROR)
def comment_joins_value(definition: Definition) -> Iterator[Problem]:
    """Claude Code's repair pass makes a trailing comment part of a value.

    When any line of the header is invalid YAML, the pass quotes every value that holds a `#`. Then
    `tools: Read # never Bash` grants Bash, and `true # note` is no longer true.
    """
    frontmatter = frontmatter_of(definition.document)
    if not (frontmatter and frontmatter.repaired_at):
        return
    for key, comment in _joined_comments(definition):
        related = [Label(frontmatter.repaired_at, "not valid YAML")]
        message = f"the header needs repair, which makes this comment part of the value of {code(key)}"
        yield Problem(comment, message, "quote the invalid value, or move the comment to a line of its own", related)


@rule("value-cut-at-hash", ERROR, fixable=True)
def value_cut_at_hash(definition: Definition) -> Iterator[Problem]:
    """A `#` in an unquoted description starts a comment.

    In `see issue #12`, the model gets only `see issue`. A real comment, with a space after the `#`, is left alone.
    """
    frontmatter = frontmatter_of(definition.document)
    if not frontmatter or " #" not in frontmatter.text:
        return
    for key in PROSE_FIELDS:
        yield from cut_at_hash(definition.root[key])


@rule("first-word-lost", WARNING)
def first_word_lost(definition: Definition) -> Iterator[Problem]:
    """An unquoted description starts with `!` or `&`.

    YAML takes that word for a tag or an anchor, and the model never sees it.
    """
    frontmatter = frontmatter_of(definition.document)
    if frontmatter and (": !" in frontmatter.text or ": &" in frontmatter.text):
        node = definition.root["description"]
        word = re.match(r"[&!](?!!)\S*(?= +[^\"'|>])", node.extent.text) if node.text else None
        if word and not (node.text or "").startswith(word[0]) and f"*{word[0][1:]}" not in frontmatter.text:
            yield Problem(
                node.extent.find(word[0]), f"YAML drops {code(word[0])} from the description", "quote the value"
            )


def _model_names(definition: Definition, verdict: ModelName) -> Iterator[tuple[str, str | None]]:
    name = definition.root["model"].text
    if name and " #" not in name and not definition.document.scope.knows("models", name):
        judged, meant = judge_model(name)
        if judged is verdict:
            yield name, meant


@rule("invalid-model", ERROR, fixable=True)
def invalid_model(definition: Definition) -> Iterator[Problem]:
    """`model` is a misspelled alias, a display name or another maker's model.

    Claude Code has no fallback: it sends the text to the API as the model id. If a gateway of yours serves that name,
    add it to `known.models` in the config.
    """
    for name, meant in _model_names(definition, ModelName.WRONG):
        node = definition.root["model"]
        remedy = (
            f"did you mean {code(meant)}?" if meant else "write `sonnet`, `opus`, `haiku`, `inherit` or a full model id"
        )
        fix = edits.set_value(node, meant) if meant else None
        yield Problem(
            node.span, f"{code(name)} is no model alias or id, and is sent to the API as written", remedy, fix=fix
        )


@rule("unfamiliar-model", WARNING)
def unfamiliar_model(definition: Definition) -> Iterator[Problem]:
    """`model` is neither an alias nor shaped like a Claude model id.

    Claude Code sends it to the API as written. If it is right, add it to `known.models` in the config.
    """
    for name, _ in _model_names(definition, ModelName.UNFAMILIAR):
        message = f"{code(name)} is not a model that agentlint knows, and is sent to the API as written"
        yield Problem(definition.root["model"].span, message, "if it is right, add it to `known.models` in the config")
