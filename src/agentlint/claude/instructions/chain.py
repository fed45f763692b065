"""An instruction file with all that it imports, as `check` judges them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.instructions.briefing import Briefing, When, folder_served, started_in
from agentlint.claude.instructions.file import InstructionFile
from agentlint.claude.instructions.library import library_of
from agentlint.claude.instructions.places import CLAUDE_FILES
from agentlint.keeping import kept
from agentlint.project.archives import is_archive, is_blank
from agentlint.project.document import Document


class Chain:
    """`root` is a `CLAUDE.md`, an `AGENTS.md` or a rule."""

    def __init__(self, document: Document) -> None:
        self.scope = document.scope
        self.library = library_of(document.scope)
        self.root = self.library.file_of(document)
        self.steps = self.library.follow(document.path, set(), self.library.boundary)

    @cached_property
    def briefing(self) -> Briefing:
        """One that works where the root applies. It reads the settings, so ask only when something is amiss."""
        return started_in(self.scope).working_in(folder_served(self.root.path))

    @cached_property
    def is_live(self) -> bool:
        """Whether the root can reach the model. If not, what it holds costs nothing."""
        if self.root.document.name == "AGENTS.md":
            return self.root.document.real_path in self.briefing.sent
        return not self.briefing.bars.against(self.root.path)

    @cached_property
    def is_for_claude(self) -> bool:
        """False for an `AGENTS.md` with no sign of Claude Code in its folder or above it."""
        files = self.library.files
        signs = {name.partition("/")[0] for name in CLAUDE_FILES} | {".claude-plugin"}
        for folder in paths.upwards(folder_served(self.root.path)):
            if not signs.isdisjoint(files.entries(folder)):
                return True
            if files.real(folder) == self.library.boundary:
                break
        return self.root.document.name != "AGENTS.md"

    @property
    def is_judged(self) -> bool:
        """Whether what Claude Code makes of it matters."""
        return self.is_for_claude and self.is_live

    @property
    def is_template(self) -> bool:
        """Whether it is put away, or is to be copied elsewhere, where its paths lead to other files."""
        folders = paths.relative(self.root.folder, self.library.boundary).split("/")
        return any(is_archive(name) or is_blank(name.removesuffix("s")) for name in folders)

    def delivers(self, path: str) -> bool:
        """Whether a file reaches the model in some way wherever the root does."""
        real = self.library.files.real(path)
        return real in self._own or real in self.briefing.sent

    @cached_property
    def _own(self) -> set[str]:
        return {step.file.document.real_path for step in self.steps if step.file}


class ChainedFile(NamedTuple):
    """The root of a chain, or a file that it imports."""

    chain: Chain
    file: InstructionFile


@kept
def chain_of(document: Document) -> Chain:
    return Chain(document)


def members(chain: Chain) -> Iterator[ChainedFile]:
    """Less the imported files that are instruction files in their own right, and have a chain of their own."""
    yield ChainedFile(chain, chain.root)
    for step in chain.steps:
        if step.file and step.importer and not is_found_alone(step.path):
            yield ChainedFile(chain, step.file)


def is_found_alone(path: str) -> bool:
    return paths.name(path) in kinds.INSTRUCTIONS.anywhere or ("/.claude/rules/" in path and path.endswith(".md"))


def what_loads(documents: Iterable[Document]) -> dict[str, When]:
    """The real path of each file that can reach the model through these, and when it first does."""
    found: dict[str, When] = {}
    for document in documents:
        if document.kind in (kinds.INSTRUCTIONS, kinds.RULE) and (chain := chain_of(document)).is_live:
            briefing, is_scoped = chain.briefing, document.kind is kinds.RULE and chain.root.patterns
            for file in (step.file for step in chain.steps if step.file):
                sent = briefing.sent.get(file.document.real_path)
                if sent and sent.when == "start":
                    found[file.document.real_path] = "start"
                elif sent or ((is_scoped or file.patterns) and not briefing.bars.against(file.path)):
                    found.setdefault(file.document.real_path, "touch")
    return found
