"""Files of any kind that cannot be read or parsed."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlint.finding import Label, Problem, code
from agentlint.project.document import Document
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Span
from agentlint.syntax.node import Cause, Fault

rule = RuleGroup("files")


class Unparsed(NamedTuple):
    """A document that gives no data, or a part of which is past a limit."""

    document: Document
    fault: Fault


class Repeats(NamedTuple):
    """A document in which a later key replaces an earlier one."""

    document: Document


def subjects(document: Document) -> Iterator[object]:
    yield document
    if fault := document.fault:
        yield Unparsed(document, fault)
    elif document.tree.has_repeats:
        yield Repeats(document)


def faults(document: Document, cause: Cause, consequence: str = "") -> Iterator[Problem]:
    """The document's fault, if it has this cause, with what it costs."""
    if (fault := document.fault) and fault.cause is cause:
        loss = consequence or document.scope.workspace.host_of(document.kind).fault_loss(document)
        yield Problem(fault.span, f"{fault.text}, so {loss}", fault.help, fix=fault.fix)


@rule("unreadable-file", ERROR)
def unreadable_file(unparsed: Unparsed) -> Iterator[Problem]:
    """A definition cannot be opened, or is not a regular file.

    agentlint opens only regular files, so that a pipe or a device cannot hold up the run.
    """
    return faults(unparsed.document, Cause.UNREADABLE, "it was not checked")


@rule("dangling-link", ERROR)
def dangling_link(unparsed: Unparsed) -> Iterator[Problem]:
    """A definition is a link to nothing, or a loop of links.

    Claude Code passes over it in silence.
    """
    return faults(unparsed.document, Cause.DANGLING_LINK, "nothing loads from it")


@rule("link-leaves-repository", WARNING)
def link_leaves_repository(unparsed: Unparsed) -> Iterator[Problem]:
    """A definition is a link to a place outside the repository.

    It works only on machines that have the target. agentlint does not open it, so no outside text reaches a report.
    """
    return faults(unparsed.document, Cause.LINK_LEAVES, "it was not checked, and other clones lack its target")


@rule("limit-exceeded", ERROR)
def limit_exceeded(unparsed: Unparsed) -> Iterator[Problem]:
    """A file is past one of agentlint's limits: 8 MiB, 100 levels of nesting, or 100,000 values.

    In an instruction file, imports are followed for 500,000 characters and 5,000 `@` signs.
    """
    if (fault := unparsed.fault).cause is Cause.LIMIT:
        yield Problem(fault.span, f"{fault.text}, so it was not checked", fault.help)


@rule("file-too-large", ERROR)
def file_too_large(unparsed: Unparsed) -> Iterator[Problem]:
    """A definition is too large for Claude Code to load.

    The limits are 64 KB of frontmatter, 1,048,576 bytes for an agent and 1,000,000 bytes for a skill.
    """
    if unparsed.document.is_native:
        yield from faults(unparsed.document, Cause.TOO_LARGE)


@rule("wrong-encoding", ERROR, fixable=True)
def wrong_encoding(unparsed: Unparsed) -> Iterator[Problem]:
    """A file is saved in a form that Claude Code cannot read.

    UTF-16, two byte order marks and bare CR line ends all hide a Markdown file's frontmatter. A plugin's hooks and
    `.mcp.json` may not start with a byte order mark. Elsewhere one UTF-8 mark, CRLF and stray Latin-1 bytes are fine.
    """
    return faults(unparsed.document, Cause.ENCODING)


@rule("invalid-json", ERROR, fixable=True)
def invalid_json(unparsed: Unparsed) -> Iterator[Problem]:
    """A file is not strict JSON.

    A comment or a trailing comma is enough to lose the whole settings file, plugin or marketplace.
    """
    return faults(unparsed.document, Cause.JSON)


def _repeats(document: Document, *, differing: bool) -> Iterator[Problem]:
    for pointer, offsets in document.tree.layout.repeats:
        last = document.root.at(pointer)
        earlier = Span(document.source, *offsets[2:])
        is_note = last.key.startswith(("//", "_", "#", "$comment"))
        is_read = not document.frontmatter or pointer[0] in document.frontmatter.fields
        is_cosmetic = document.frontmatter and pointer == ("color",)
        is_lost = earlier.text != last.extent.text and not is_cosmetic
        if last and is_read and not is_note and is_lost == differing:
            effect = "the first value is lost" if is_lost else "one is redundant"
            label = Label(Span(document.source, *offsets[:2]), "replaced")
            yield Problem(last.key_span, f"{code(last.key)} is given twice, so {effect}", "merge the two", [label])


@rule("duplicate-key", ERROR)
def duplicate_key(repeats: Repeats) -> Iterator[Problem]:
    """A key is given twice with different values.

    The last one wins, without merging and without a message. A first `deny` list or `PreToolUse` entry is just gone.
    """
    return _repeats(repeats.document, differing=True)


@rule("repeated-key", WARNING)
def repeated_key(repeats: Repeats) -> Iterator[Problem]:
    """A key is given twice with the same value, or one that only sets a colour.

    Nothing is lost yet, but an edit to the first will have no effect.
    """
    return _repeats(repeats.document, differing=False)
