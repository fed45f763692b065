"""One simple command as the permission check sees it: its wrappers, the files it names, and whether it only reads."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from agentlint.claude import facts
from agentlint.syntax.shell import Assignment, Command, Word

_MAX_WRAPPERS = 20


class Access(NamedTuple):
    path: str
    writes: bool
    is_redirect: bool = False


def _table(name: str) -> Any:
    return facts.load("permissions")[name]


def _is_safe(assignment: Assignment) -> bool:
    value = assignment.value.text if assignment.value else ""
    if assignment.name in _table("variables")["locale"]:
        return bool(re.fullmatch(r"(C|POSIX|[a-z]{2,3}_[A-Z]{2})(\.[\w-]+)?", value))
    return assignment.name in _table("variables")["safe"] and bool(re.fullmatch(r"[\w./:-]+", value))


def _wrapped(words: list[Word]) -> list[Word]:
    """The command that a wrapper runs, or nothing."""
    name = posixpath.basename(words[0].value)
    wrapper = _table("wrappers").get(name)
    if wrapper is None or (name == "command" and words[1:] and words[1].value in ("-v", "-V")):
        return []
    index = 1
    while index < len(words) and re.match(r"-|\w+=" if name in ("env", "sudo") else "-", words[index].value):
        index += 2 if words[index].value in wrapper.get("valued", ()) else 1
    return words[index + wrapper.get("operands", 0) :]


class Subcommand:
    def __init__(self, command: Command, line: str) -> None:
        self.command = command
        self.line = line
        self.text = line[command.start : command.end]
        # The command as written, then what each wrapper in turn runs.
        self.stages = [command.words]
        while self.stages[-1] and len(self.stages) < _MAX_WRAPPERS and (inner := _wrapped(self.stages[-1])):
            self.stages.append(inner)
        self.words = self._behind("allow", "env")
        self.name = self.words[0].value if self.words else ""
        self.arguments = [word.value for word in self.words[1:]]
        # `git diff` counts as a command of its own.
        self.verb = " ".join([self.name, *self.arguments[:1]]) if self.name in ("git", "docker") else self.name
        self.has_safe_variables = all(map(_is_safe, command.assignments))

    def _behind(self, trait: str, also: str = "") -> list[Word]:
        """The first stage that is no wrapper with this trait."""
        for words in self.stages[:-1]:
            if words[0].value != also and not _table("wrappers").get(words[0].value, {}).get(trait):
                return words
        return self.stages[-1]

    def _written(self, words: list[Word]) -> str:
        return words[0].value + "".join(
            (gap if (gap := self.line[left.end : right.start]).isspace() else " ") + right.text
            for left, right in pairwise(words)
        )

    @cached_property
    def forms_to_deny(self) -> set[str]:
        """Every spelling that deny and ask rules are compared with."""
        forms = {self.text}
        for words in filter(None, self.stages):
            values = [word.value for word in words]
            forms |= {self._written(words), " ".join(values), " ".join([posixpath.basename(values[0]), *values[1:]])}
            # A variable may be empty.
            forms.add(" ".join(word.value for word in words if word.bare or not word.text.startswith("$")))
        return forms

    @cached_property
    def forms_to_allow(self) -> list[str]:
        if not self.words or self.words[0].computed:
            return []
        if not self.has_safe_variables:
            return [self.text]
        return [self.text, *map(self._written, self.stages[: self.stages.index(self._behind("allow")) + 1])]

    @property
    def form_behind_xargs(self) -> str | None:
        """What a plain `xargs` runs. It adds arguments, which only a wildcard covers, and which may be any files."""
        if self.name != "xargs" or not self.arguments or not self.has_safe_variables:
            return None
        program, commands = self.arguments[0], _table("commands")
        verbs = {program, " ".join(self.arguments[:2])}
        takes_files = not verbs.isdisjoint(commands["reading"] + commands["writing"])
        return None if takes_files or program.startswith("-") else self._written(self.words[1:])

    @property
    def reads_piped_files(self) -> bool:
        return self.name == "xargs" and any(program in _table("commands")["reading"] for program in self.arguments[:1])

    @property
    def needs_exact_rule(self) -> bool:
        commands = _table("commands")
        pattern = commands["exact_only_with"].get(self.name)
        if self.name in commands["exact_only"] or (pattern and re.search(pattern, " ".join(self.arguments))):
            return True
        return self.name == "find" and any(word.is_glob for word in self.words)

    @property
    def is_read_only(self) -> bool:
        if not self.words:
            return not self.command.redirects and all(one.name != "PATH" for one in self.command.assignments)
        if not self.has_safe_variables or self._behind("read_only") is not self.words or self.needs_exact_rule:
            return False
        if self.name in _table("commands")["no_globs"] and any(word.is_glob for word in self.words):
            return False
        if self.name == "xargs":
            return not self.arguments or self.arguments[0] in _table("commands")["behind_xargs"]
        if self.name == "sed":
            return self._sed_prints or (self._sed_substitutes and len(self._operands) == 1 and "-i" not in self.options)
        table, arguments = _table("read_only"), " ".join(self.arguments[self.verb.count(" ") :])
        if self.verb in table["unless"]:
            return not re.search(table["unless"][self.verb], arguments)
        if self.verb in table["only"]:
            return bool(re.fullmatch(table["only"][self.verb], arguments))
        return self.verb in table["always"]

    @property
    def is_edit(self) -> bool:
        """Whether `acceptEdits` covers it."""
        is_plain = self.has_safe_variables and self._behind("allow") is self.words
        if self.name == "touch":  # It alone must stand bare.
            is_plain = len(self.stages) == 1 and not self.command.assignments
        is_understood = self.name != "sed" or self._sed_substitutes or self._sed_prints
        return is_plain and is_understood and self.name in _table("commands")["editing"]

    @property
    def options(self) -> list[str]:
        return [argument for argument in self.arguments if argument.startswith("-") and argument != "-"]

    @property
    def _sed_prints(self) -> bool:
        script = self._operands[0] if self._operands else ""
        return self.options == ["-n"] and bool(re.fullmatch(r"((\d+(,\d+)?)?p(;|$))++", script))

    @property
    def _sed_substitutes(self) -> bool:
        script = self._operands[0] if self._operands else ""
        is_plain = set(self.options) <= {"-i", "-E", "-r"}
        return is_plain and bool(re.fullmatch(r"s/(?:(?:[^/\\]|\\.)*+/){2}[gpiI1-9]*", script))

    @cached_property
    def _operands(self) -> list[str]:
        valued = _table("commands")["valued"].get(self.name, ())
        operands = []
        words = iter(self.words[1 + self.verb.count(" ") :])
        for word in words:
            if word.value == "--":
                operands += [rest.value for rest in words]
            elif self.name == "find" and word.value.startswith(("-", "(", "!")):
                break
            elif word.value in valued:
                next(words, None)
            elif word.value == "-" or not word.value.startswith("-"):
                operands.append(word.value)
        return [re.sub(r"^\$HOME(?=/|$)", "~", operand) for operand in operands]

    @property
    def accesses(self) -> Iterator[Access]:
        """The files that Claude Code knows the command to touch."""
        commands, files = _table("commands"), self._operands
        if self.verb in commands["pattern_first"] and not {"-e", "-f"} & set(self.options):
            files = files[1:]
        if not files and self.name in commands["default_path"]:
            files = [commands["default_path"][self.name]]
        if self.verb in commands["reading"] or self.name in ("cp", "mv"):
            yield from (Access(file, False) for file in (files[:-1] if self.name in ("cp", "mv") else files))
        if self.name == "cp":
            # The target may be a folder, so a rule for the source's own name applies too.
            copies = [f"{files[-1]}/{posixpath.basename(file)}" for file in files[:-1]]
            yield from (Access(file, True) for file in files[-1:] + copies)
        elif self.name in commands["writing"] and not (self.name == "sed" and self._sed_prints):
            yield from (Access(file, True) for file in files)
        for redirect in self.command.redirects:
            target = redirect.target.value if redirect.target else "/dev/null"
            is_descriptor = redirect.operator.endswith("&") and target.isdigit()
            if target != "/dev/null" and not is_descriptor and not redirect.operator.startswith("<<"):
                yield Access(target, ">" in redirect.operator, is_redirect=True)
