"""The procedure's questions, answered for a Bash command line."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from agentlint.claude import facts
from agentlint.claude.permissions import line
from agentlint.claude.permissions.commands import Access, Subcommand
from agentlint.claude.permissions.paths import is_memory, path_rules, protected_part
from agentlint.claude.permissions.patterns import CommandPattern
from agentlint.claude.permissions.policy import Call, Decision, Effect, PermissionEntry, PermissionState
from agentlint.claude.permissions.request import Request
from agentlint.finding import code, series
from agentlint.paths import is_within
from agentlint.syntax.shell import Script

_UNMATCHED = "no allow rule matches "


def _is_glob(path: str) -> bool:
    return bool(re.search(r"[*?\[]", path))


class BashRequest(Request):
    def __init__(self, call: Call, policy: PermissionState) -> None:
        super().__init__(call, policy)
        self.text = call.argument.strip()
        script = Script(self.text)
        self.unreadable = line.unreadable(script)
        self.grouping = line.grouping(script)
        self.loops_over_unknown = line.loops_over_unknown(script)
        parts = [Subcommand(command, self.text) for command in script.commands if not line.is_plain_text(command)]
        self.parts = [part for part in parts if not self._stays(part)]
        self.moves = [part for part in self.parts if part.name == "cd"]
        self.moves_before_git = bool(self.moves) and any(part.name == "git" for part in self.parts)
        self.accesses = [] if self.unreadable else [(part, one) for part in self.parts for one in part.accesses]
        # Where the line may be by the time a part runs.
        self.folders = [
            policy.project,
            *(policy.absolute(one.path) for part, one in self.accesses if part.name == "cd"),
        ]
        self.operators = {part.command.after for part in parts} - {""}
        self.joined = " ".join(f"{part.text} {part.command.after}" for part in parts).rstrip()
        # The line without its redirects and assignments.
        self.bare_line = " ".join(
            f"{part.text[part.words[0].start - part.command.start :]} {part.command.after}"
            for part in parts
            if part.words
        ).rstrip()

    def _stays(self, part: Subcommand) -> bool:
        return part.name == "cd" and [self.policy.absolute(path) for path in part.arguments] == [self.policy.project]

    def _places(self, access: Access) -> set[str]:
        """Where a path may lead. Of a glob, only the folder before it is looked at."""
        path = re.split(r"[*?\[]", access.path)[0].rpartition("/")[0] + "/" if _is_glob(access.path) else access.path
        path = "." if path == "/" and not access.path.startswith("/") else path
        is_move = self.policy.absolute(path) in self.folders[1:2]
        return {self.policy.absolute(path, folder) for folder in self.folders[: 1 if is_move else 2]}

    def matches(self, effect: Effect) -> Iterator[PermissionEntry]:
        yield from super().matches(effect)
        for _, access in self.accesses if effect == "deny" and not self.moves_before_git else ():
            if not (access.writes and _is_glob(access.path)):
                for place in sorted(self._places(access)):
                    yield from path_rules(self.policy, "Edit" if access.writes else "Read", effect, place)

    def matches_content(self, entry: PermissionEntry) -> bool:
        pattern = CommandPattern(entry.rule.pattern)
        if entry.effect == "allow":
            return self._spells_line(pattern) or any(_allows(pattern, part) for part in self.parts)
        whole = self.text if self.grouping else self.bare_line
        if self.operators and pattern.matches(whole) and self._is_compared_whole(pattern):
            return True
        if (self.unreadable or self.moves_before_git) and pattern.matches(self.joined):
            return True
        if entry.effect == "deny" and self._spells_line(pattern):
            return True
        is_unsure = self.unreadable or self.moves_before_git or self.grouping == line.GROUPED
        spared = set() if entry.effect != "deny" or is_unsure else self._asked_exactly
        return any(
            any(map(pattern.matches, part.forms_to_deny))
            for part in self.parts
            if pattern.literal in part.forms_to_deny or part.name == "xargs" or spared.isdisjoint(part.forms_to_deny)
        )

    def _is_compared_whole(self, pattern: CommandPattern) -> bool:
        """A deny or ask rule meets the whole line only where a group, a path, a pipe or a write would ask anyway."""
        if self.grouping == line.GROUPED or any(self._obstacles()):
            return True
        if "|" in self.operators:
            return bool(pattern.is_exact or self.unreadable or self.grouping or self._unallowed)
        asking = facts.load("permissions")["commands"]["editing" if self.policy.mode == "acceptEdits" else "writing"]
        return any(part.name in asking for part in self._unallowed)

    @cached_property
    def _unallowed(self) -> list[Subcommand]:
        """The parts that are not read-only and have no rule of their own. A rule for all of Bash does not count."""
        allowing = [entry for entry in self.rules_for("Bash", "allow") if not entry.rule.is_whole_tool]
        patterns = [(entry, CommandPattern(entry.rule.pattern)) for entry in allowing]
        return [part for part in self.parts if self._judge(part, patterns).effect != "allow"]

    @cached_property
    def _asked_exactly(self) -> set[str | None]:
        """Rules that spell a command out are tried first, so such an ask rule beats a deny rule's wildcard."""
        return {CommandPattern(entry.rule.pattern).literal for entry in self.rules_for("Bash", "ask")}

    def _spells_line(self, pattern: CommandPattern) -> bool:
        return pattern.literal == self.text or (bool(self.operators) and pattern.literal == self.joined)

    def critical(self) -> str | None:
        for part in self.parts:
            if posixpath.basename(part.name) in ("rm", "rmdir"):
                for target in part.arguments:
                    if not target.startswith("-") and self._is_critical(target):
                        return f"it removes {code(target)}, which asks in every mode"
        reads = [access for _, access in self.accesses if not access.writes]
        if self.policy.blocks_reads and (self.unreadable or not all(map(self._is_inside, reads))):
            return "`blockReadsOutsideWorkingDirectories` is set, and it may read outside"
        return None

    def _is_critical(self, target: str) -> bool:
        target = re.sub(r"^\$\{?HOME\}?(?=/|$)", "~", target)
        path = self.policy.absolute(re.sub(r"(?<![^/])\*$", "", re.sub(r"^\$\{?\w+\}?/", "/", target)))
        return path.count("/") == 1 or path == self.policy.home or is_within(self.policy.project, path)

    def protected(self) -> str | None:
        written = [access.path for part, access in self.accesses if access.writes or part.name == "cp"]
        names = (protected_part(self.policy.absolute(path), self.policy.project) for path in written)
        return None if self.grouping else next(filter(None, names), None)

    def otherwise(self) -> Decision:
        entries = list(self.matches("allow"))
        patterns = [(entry, CommandPattern(entry.rule.pattern)) for entry in entries if not entry.rule.is_whole_tool]
        whole = next((entry for entry in entries if entry.rule.is_whole_tool), None)
        if whole and not self._is_held_for_background(patterns):
            return Decision("allow", f"{whole} matches", whole)
        if obstacle := self.grouping or next(self._obstacles(), None):
            return Decision("ask", obstacle)
        exact = next((entry for entry, pattern in patterns if self._spells_line(pattern)), None)
        if exact and "|" not in self.operators and not (self.unreadable and exact.rule.pattern.endswith(":*")):
            return Decision("allow", f"{exact} matches", exact)
        if self.unreadable:
            return Decision("ask", f"only an exact rule can allow the command, as {self.unreadable}")
        decisions = [self._judge(part, patterns) for part in self.parts]
        if asking := [decision.reason for decision in decisions if decision.effect == "ask"]:
            return Decision("ask", _joined(asking))
        reasons = "; ".join(dict.fromkeys(decision.reason for decision in decisions)) or "it runs nothing"
        return Decision("allow", reasons, next((decision.entry for decision in decisions if decision.entry), None))

    def _is_held_for_background(self, patterns: list[tuple[PermissionEntry, CommandPattern]]) -> bool:
        """Oddly, a rule for all of Bash does not cover `&` after commands that would be allowed without that rule."""
        if self.grouping in (None, line.GROUPED) or self.unreadable or any(self._obstacles()):
            return False
        return all(self._judge(part, patterns).effect == "allow" for part in self.parts)

    def _judge(self, part: Subcommand, patterns: list[tuple[PermissionEntry, CommandPattern]]) -> Decision:
        if part.needs_exact_rule:
            return Decision("ask", f"only an exact rule can allow {code(part.text)}")
        entry = next((entry for entry, pattern in patterns if _allows(pattern, part)), None)
        if entry and not (self.loops_over_unknown and "for_statement" in part.command.within):
            return Decision("allow", f"{entry} matches", entry)
        if part.is_read_only and part.reads_piped_files and self.rules_for("Read", "deny"):
            return Decision("ask", "`xargs` names the files that it reads, and there is a `Read` deny rule")
        if part.is_read_only:
            return Decision("allow", f"{code(part.verb or part.text)} is read-only")
        if part.is_edit and self.policy.mode == "acceptEdits":
            return Decision("allow", f"`acceptEdits` allows {code(part.name)}")
        return Decision("ask", _UNMATCHED + code(part.text))

    def _obstacles(self) -> Iterator[str]:
        """What asks whatever rules there are for the commands."""
        if len(self.moves) > 1:
            yield "it changes folder more than once"
        if self.moves_before_git:
            yield "it runs git after changing folder"
        has_moved = any(
            not path.startswith(("/", "./") if move.command.after == "&&" else "/")
            for move in self.moves
            for path in move.arguments
        )
        is_adrift = has_moved and bool(self.rules_for("Read", "deny"))
        for part, access in self.accesses:
            if part.name in ("cp", "mv") and part.options:
                yield f"{code(part.name)} with options always asks"
            elif access.writes and self.moves:
                yield "it writes after changing folder"
            elif is_adrift and part.name != "cd" and not access.path.startswith(("/", "~")):
                yield "it reads a relative path after changing folder, and there is a `Read` deny rule"
            elif (access.writes and _is_glob(access.path)) or re.search(r"(^|/)(?!\.\.?/)[^/]+/\.\.(/|$)", access.path):
                yield f"it cannot be told which files {code(access.path)} names"
            elif access.is_redirect and access.writes:
                if not self._may_redirect(access):
                    yield f"writing to {code(access.path)} needs an `Edit` allow rule or `acceptEdits`"
            elif not self._is_inside(access) and not self._is_granted(access):
                yield f"{code(access.path)} is outside the working directories"

    def _is_inside(self, access: Access) -> bool:
        return all(map(self.policy.is_inside, self._places(access)))

    def _is_granted(self, access: Access) -> bool:
        tool = "Edit" if access.writes else "Read"
        return all(any(path_rules(self.policy, tool, "allow", place)) for place in self._places(access))

    def _may_redirect(self, access: Access) -> bool:
        if access.path.startswith("~"):
            return False
        is_accepted = self.policy.mode == "acceptEdits" and self._is_inside(access)
        return (
            is_accepted or self._is_granted(access) or is_memory(self.policy.absolute(access.path), self.policy.project)
        )


def _joined(reasons: list[str]) -> str:
    """The parts that only lack a rule share one clause."""
    reasons = list(dict.fromkeys(reasons))
    unmatched = [reason.removeprefix(_UNMATCHED) for reason in reasons if reason.startswith(_UNMATCHED)]
    others = [reason for reason in reasons if not reason.startswith(_UNMATCHED)]
    return "; ".join([_UNMATCHED + series(unmatched, "or", limit=20), *others] if unmatched else others)


def _allows(pattern: CommandPattern, part: Subcommand) -> bool:
    inner = part.form_behind_xargs if pattern.takes_more else None
    return any(map(pattern.matches, part.forms_to_allow)) or (inner is not None and pattern.matches(inner))
