"""Imports that bring nothing in, or bring a file in at the wrong time."""

import re
from collections.abc import Iterator
from functools import cached_property

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.instructions.briefing import folder_served
from agentlint.claude.instructions.chain import Chain, ChainedFile, chain_of, members
from agentlint.claude.instructions.file import InstructionFile, extension_of
from agentlint.claude.instructions.library import MAX_HOPS, TOO_DEEP, Encounter
from agentlint.claude.instructions.markdown import MAX_AT_SIGNS, MAX_PARSED
from agentlint.claude.instructions.mentions import idle_mentions, lost_target
from agentlint.claude.instructions.mistakes import IN_BACKTICKS, FailedImport, miss_of
from agentlint.finding import Fix, Problem, code
from agentlint.project.document import Document
from agentlint.rules import files as file_rules
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Edit, Span
from agentlint.syntax.node import Cause, Fault

rule = RuleGroup("instructions")


class IdleMentions:
    """The `@` words of one file that import nothing. Most are harmless."""

    def __init__(self, member: ChainedFile) -> None:
        self.chain, self.file = member
        library = self.chain.library
        self._judged = [(mention, miss_of(mention, library)) for mention in idle_mentions(self.file, library)]

    @cached_property
    def misses(self) -> list[FailedImport]:
        """Less those whose file arrives in another way."""
        chain, found = self.chain, [miss for _, miss in self._judged if miss]
        if not (found and chain.is_live) or chain.is_template:
            return []
        if not chain.is_for_claude:  # Another tool may follow them, and has its own ways with a word in a sentence.
            found = [miss._replace(is_certain=False) for miss in found if _is_whole_line(miss.span)]
        unsent = [miss for miss in found if not chain.delivers(miss.meant) and not _waits_as_rule(miss.meant)]
        quoted = [miss for miss in unsent if miss.cause == IN_BACKTICKS and not _is_read_on_demand(miss.span)]
        others = [miss for miss in unsent if miss.cause != IN_BACKTICKS]
        return others + quoted[:1]  # Backticks are one habit, so one finding.

    @cached_property
    def lost(self) -> list[tuple[Span, str]]:
        unexplained = (mention for mention, miss in self._judged if not miss)
        found = [pair for mention in unexplained if (pair := lost_target(mention, self.chain.library))]
        return found if found and not self.chain.is_template and self.chain.is_live else []


def _is_whole_line(span: Span) -> bool:
    return span.source.line_at(span.start).text.strip() == span.text


def _waits_as_rule(path: str) -> bool:
    return "/.claude/rules/" in f"{path}/" and extension_of(path) in ("md", "")


def subjects(document: Document) -> Iterator[object]:
    yield (chain := chain_of(document))
    for member in members(chain):
        yield member
        if member.file is not chain.root:
            yield from file_rules.subjects(member.file.document) if member.file.is_noise else [member.file.document]
        if member.file.at_offsets and member.file.is_prose:
            yield IdleMentions(member)
        if span := member.file.unread_import:
            limit = f"this import is past agentlint's limit of {MAX_PARSED:,} characters or {MAX_AT_SIGNS:,} `@` signs"
            yield file_rules.Unparsed(member.file.document, Fault(Cause.LIMIT, span, limit, "split the file up"))


def _is_read_on_demand(mention: Span) -> bool:
    return re.search(r"(?i)\b(when|whenever|if)\b", mention.source.line_at(mention.start).text) is not None


def _shown(chain: Chain, path: str) -> str:
    return code(paths.relative(path, chain.library.files.real(chain.scope.root)))


def _problems(idle: IdleMentions, *, certain: bool) -> Iterator[Problem]:
    for miss in idle.misses:
        if miss.is_certain == certain:
            span, fix = miss.span, None
            if miss.respelled and miss.meant.endswith(".md"):
                fix = Fix(miss.remedy, (Edit(span.start, span.end, miss.respelled),))
            yield Problem(
                span, f"{miss.cause}, so the model is not sent {_shown(idle.chain, miss.meant)}", miss.remedy, fix=fix
            )


@rule("dead-import", ERROR, fixable=True)
def dead_import(idle: IdleMentions) -> Iterator[Problem]:
    """An import on a line of its own is meant for a file that exists, and does not bring it in.

    A path counts from the folder of the file that holds it, so `@docs/a.md` in `.claude/CLAUDE.md` or in a rule is not
    the project's `docs/`. It ends at a space, and `/` is the root of the disk. Nothing in an HTML block is followed,
    and neither are some extensions, such as `.mdc` and `.prisma`. Claude Code says nothing in any of these cases.
    """
    return _problems(idle, certain=True)


@rule("import-not-followed", WARNING, fixable=True)
def import_not_followed(idle: IdleMentions) -> Iterator[Problem]:
    """An `@` word names a file or a folder that exists, and does not import it.

    The causes are those of `dead-import`, and punctuation: it is dropped only after `.md`, so `@package.json,` fails.
    It is a warning because the model still sees the path, and may read the file by itself.
    """
    return _problems(idle, certain=False)


@rule("import-missing", WARNING)
def import_missing(idle: IdleMentions) -> Iterator[Problem]:
    """An import names a file that does not exist.

    Claude Code passes over it in silence. A file that git ignores or that has `.local.` in its name is left alone,
    since each user may have their own. So are the words that only look like imports, such as `@types/node`.
    """
    library = idle.chain.library
    for span, target in idle.lost:
        if _leaves(idle.chain, span, target) or idle.chain.scope.workspace.is_ignored(target):
            continue
        from agentlint.claude.launch import is_in_submodule

        if ".local." not in paths.name(target) and not is_in_submodule(idle.chain.scope, target):
            meant = library.files.meant_name(target)
            remedy = f"did you mean {code(meant)}?" if meant else "correct the path, or remove the import"
            yield Problem(span, f"there is no file {_shown(idle.chain, target)}, so nothing is imported", remedy)


def _leaves(chain: Chain, word: Span, target: str) -> bool:
    library = chain.library
    is_from_home = word.text.startswith("@~") and library.boundary  # Each user has another home.
    if is_from_home or not paths.is_within(target, library.boundary):
        return True
    return not paths.is_within(library.files.real(target), library.boundary)


@rule("import-outside-project", WARNING)
def import_outside_project(idle: IdleMentions) -> Iterator[Problem]:
    """A shared instruction file imports from outside the repository.

    Claude Code skips such an import unless the user has approved it in a dialog, so a headless run never has it. Your
    own `~/.claude/CLAUDE.md` may import from anywhere.
    """
    chain = idle.chain
    for span, target in idle.lost:
        is_personal = chain.scope.is_home or chain.root.document.name == "CLAUDE.local.md"
        if _leaves(chain, span, target) and not is_personal and chain.is_for_claude:
            message = f"{code(span.text)} lies outside the repository, so it is skipped unless each user approves it"
            yield Problem(span, message, "move the file into the repository, or import it from `~/.claude/CLAUDE.md`")


def _import_of(importer: InstructionFile, step: Encounter) -> Span:
    offset = next(each.offset for each in importer.imports if each.target == step.path)
    word = importer.source.text[offset : offset + 300].split()[0]
    name = paths.name(step.path)
    return Span(importer.source, offset, offset + (word.rfind(name) + len(name) if name in word else len(word)))


def _has_imports(chain: Chain) -> bool:
    return len(chain.steps) > 1


@rule("import-too-deep", ERROR, when=_has_imports)
def import_too_deep(chain: Chain) -> Iterator[Problem]:
    """An import is five hops from the file that starts the chain.

    Claude Code follows four, and drops the fifth without a message.
    """
    for step in chain.steps:
        is_cut = step.importer and step.reason == TOO_DEEP and chain.is_judged
        if step.importer and is_cut and not chain.delivers(step.path):
            root = _shown(chain, chain.root.document.real_path)
            message = f"this is hop {MAX_HOPS + 1} from {root}, so the model is not sent {_shown(chain, step.path)}"
            yield Problem(_import_of(step.importer, step), message, f"import it from {root} itself")


@rule("import-escapes-scope", WARNING, when=_has_imports)
def import_escapes_scope(chain: Chain) -> Iterator[Problem]:
    """An import sends at the start what `paths` was to hold back.

    Each file is judged by its own `paths`. So what a scoped rule imports is always sent, and so is a scoped rule that
    `CLAUDE.md` imports.
    """
    is_rule = chain.root.document.kind is kinds.RULE
    for step in chain.steps:
        if not step.file or step.importer is not chain.root:
            continue
        name = _shown(chain, step.path)
        if is_rule and chain.root.patterns and not step.file.patterns:
            sent = chain.briefing.sent.get(step.file.document.real_path)
            if sent and sent.importer and sent.importer.path == chain.root.path:
                message = f"an import does not inherit `paths`, so {name} is sent whatever files are touched"
                yield Problem(
                    _import_of(chain.root, step), message, "give that file the same `paths`, or move its text here"
                )
        elif not is_rule and step.file.patterns and _is_rule_beside(chain, step.path) and chain.is_live:
            message = f"this import sends the rule {name} whatever its `paths` say"
            yield Problem(_import_of(chain.root, step), message, "remove the `@`: a rule loads by itself")


def _is_rule_beside(chain: Chain, path: str) -> bool:
    return "/.claude/rules/" in path and folder_served(path) == folder_served(chain.root.document.real_path)
