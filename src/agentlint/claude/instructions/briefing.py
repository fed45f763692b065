"""Which instruction files one conversation is sent, at its start and as it touches files, and why others are not."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import TYPE_CHECKING, Literal, NamedTuple

from agentlint import paths
from agentlint.claude.instructions.excludes import Bars
from agentlint.claude.instructions.file import InstructionFile
from agentlint.claude.instructions.library import OUTSIDE, Encounter, Library, library_of
from agentlint.claude.instructions.patterns import cover
from agentlint.claude.instructions.places import AGENTS_FILES, CLAUDE_FILES
from agentlint.finding import code, series
from agentlint.keeping import kept
from agentlint.project.scope import Scope

if TYPE_CHECKING:
    from agentlint.claude.settings.merged import MergedSettings

When = Literal["start", "touch"]
_BOTH_KINDS = "claude-md-and-agents-md"


class Sent(NamedTuple):
    file: InstructionFile
    when: When
    importer: InstructionFile | None
    is_matched: bool
    """Whether its `paths` brought it in."""


class Briefing:
    """The conversation works in `folder`, and imports from within `reach`. A `user_folder` adds the user's files."""

    def __init__(
        self,
        library: Library,
        folder: str,
        settings: "MergedSettings | None",
        user_folder: str | None = None,
        reach: str | None = None,
    ) -> None:
        self.library = library
        self.folder = folder
        self.bars = Bars(library.project, settings)
        self.sent: dict[str, Sent] = {}
        """By real path, in order."""
        self.left_out: dict[str, Encounter] = {}
        """The same for the files that were met and not sent."""
        self.switch: str | None = None
        """The file that switches the `AGENTS.md` fallback off."""
        self._reach = library.files.real(folder) if reach is None else reach
        self._personal = [] if user_folder is None else _personal_places(user_folder)
        self._ancestors = [
            each for each in paths.down_to(folder) if paths.is_within(library.files.real(each), library.boundary)
        ]
        options = settings and settings.value("pluginConfigs")
        self._takes_both = bool(
            options and options["agents-md@builtin"]["options"]["instructionFiles"].text == _BOTH_KINDS
        )
        self._start()

    def anew(self, *, keeps_start: bool = True) -> "Briefing":
        """Another that has got as far. Some subagents are sent nothing at their start."""
        other = copy(self)
        other.sent, other.left_out = dict(self.sent) if keeps_start else {}, dict(self.left_out)
        return other

    def _start(self) -> None:
        seen: set[str] = set()
        for instructions, rules in self._personal:
            self._send(self._follow(instructions, seen, reach=""), "start")
            self._send(self._unscoped(self._rules(rules, seen, reach="")), "start")
        for folder in self._ancestors:
            found = self._send_folder(folder, seen, "start")
            self.switch = self.switch or found
        for folder in self._ancestors:
            self._send(self._agents_files(folder, seen, self.switch), "start")

    def touch(self, path: str) -> None:
        """Adds what reading a file brings in. The file need not exist."""
        if not paths.is_within(path, self.folder):
            return
        seen: set[str] = set()
        for _, rules in self._personal:
            self._send_matching(self._rules(rules, seen, reach=""), self.folder, path)
        self._enter(paths.parent(path), seen, path)
        for folder in self._ancestors:
            self._send_matching(self._rules(f"{folder}/.claude/rules", seen), folder, path)

    def working_in(self, folder: str) -> "Briefing":
        """Another that also has what any file in a folder brings in, whatever its name."""
        other = self.anew()
        other._enter(folder, set(), None)
        return other

    def _enter(self, innermost: str, seen: set[str], touched: str | None) -> None:
        nested = paths.down_to(innermost)[self.folder.count("/") + 1 :]
        switches = {folder: self._send_folder(folder, seen, "touch", touched) for folder in nested}
        # AGENTS_FILES have a pass of their own, which drops all that the CLAUDE_FILES on the way lead to.
        known: set[str] = set()
        for path in (f"{folder}/{name}" for folder in nested for name in CLAUDE_FILES):
            self._follow(path, known)
        seen = set()
        for folder in nested:
            steps = self._agents_files(folder, seen, self.switch or switches[folder])
            self._send((step for step in steps if not (step.file and step.file.document.real_path in known)), "touch")

    def _send_folder(self, folder: str, seen: set[str], when: When, touched: str | None = None) -> str | None:
        """Gives the first of its CLAUDE_FILES that loads. At the start, the local one comes after the rules."""
        *shared, local = (f"{folder}/{name}" for name in CLAUDE_FILES)
        early, late = (shared, [local]) if when == "start" else ([*shared, local], [])
        before = [step for path in early for step in self._follow(path, seen)]
        rules = list(self._rules(f"{folder}/.claude/rules", seen))
        after = [step for path in late for step in self._follow(path, seen)]
        self._send((*before, *self._unscoped(rules), *after), when)
        if touched:
            self._send_matching(rules, folder, touched)
        return next((step.path for step in (*before, *after) if step.file and not step.importer), None)

    def _agents_files(self, folder: str, seen: set[str], switch: str | None) -> Iterator[Encounter]:
        for path in (f"{folder}/{name}" for name in AGENTS_FILES):
            if not switch or self._takes_both:
                yield from self._follow(path, seen)
            elif self.library.files.entry(path):
                if not self.switch:  # It is read all the same, and a deeper one cannot import what it does.
                    self._follow(path, seen)
                name = code(paths.relative(switch, self.folder))
                yield Encounter(path, None, None, f"it is read only where no `CLAUDE.md` is, and {name} loads")

    def _send_matching(self, steps: Iterable[Encounter], base: str, touched: str) -> None:
        relative = paths.relative(touched, base)
        self._send((each for each in steps if each.file and cover(each.file.patterns, relative)), "touch", matched=True)

    def _send(self, steps: Iterable[Encounter], when: When, *, matched: bool = False) -> None:
        for step in steps:
            real = step.path if step.reason == OUTSIDE else self.library.files.real(step.path)
            if step.file:
                self.sent.setdefault(real, Sent(step.file, when, step.importer, matched))
                self.left_out.pop(real, None)
            elif real not in self.sent:
                self.left_out.setdefault(real, step)

    def _follow(self, path: str, seen: set[str], reach: str | None = None) -> list[Encounter]:
        def barred(path: str) -> str | None:
            is_managed = self._personal and paths.is_within(path, paths.parent(self._personal[0][0]))
            bar = None if is_managed else self.bars.against(path)
            return bar.reason if bar else None

        return self.library.follow(path, seen, self._reach if reach is None else reach, barred)

    def _rules(self, folder: str, seen: set[str], reach: str | None = None) -> Iterator[Encounter]:
        """The rules in a folder and what they import, whatever their `paths`."""
        real = self.library.files.real
        unlinked = f"{real(paths.parent(folder))}/rules"
        for path in self.library.rules_in(folder):
            if not any(
                paths.is_within(real(path), each) for each in (unlinked, self._reach if reach is None else reach)
            ):
                yield Encounter(path, None, None, "it is a link that leaves the working folder")
            else:
                yield from self._follow(path, seen, reach)

    def _unscoped(self, steps: Iterable[Encounter]) -> Iterator[Encounter]:
        """Each file is judged by its own `paths`, so what a scoped rule imports does not wait."""
        for step in steps:
            if step.file and step.file.patterns:
                wanted = series((code(pattern.text) for pattern in step.file.patterns), "or", limit=4)
                yield step._replace(file=None, reason=f"it waits for a file that matches {wanted}")
            else:
                yield step


def _personal_places(user_folder: str) -> list[tuple[str, str]]:
    """The managed `CLAUDE.md` and folder of rules, then the user's."""
    from agentlint.claude.user.places import managed_folder

    managed = managed_folder()
    return [(f"{managed}/CLAUDE.md", f"{managed}/.claude/rules"), (f"{user_folder}/CLAUDE.md", f"{user_folder}/rules")]


@kept
def started_in(project: Scope) -> Briefing:
    """The briefing by which `check` judges a project. People may start higher up, so it imports from anywhere."""
    library, settings = library_of(project), None
    if ".claude" in project.files.entries(project.root):  # Most of the model is imported only for the settings' sake.
        from agentlint.claude.settings.merged import merged_settings

        settings = merged_settings(project)
    return Briefing(library, project.root, settings, reach=library.boundary)


def folder_served(path: str) -> str:
    """The folder that an instruction file speaks for."""
    return paths.parent(path).partition("/.claude/rules")[0].removesuffix("/.claude")
