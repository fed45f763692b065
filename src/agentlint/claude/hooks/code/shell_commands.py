"""Reads one simple command of a shell script, and its words."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from agentlint.claude import facts
from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.embedded import embedded_program
from agentlint.claude.hooks.code.objects import read_filter
from agentlint.claude.hooks.code.parts import Code, Import
from agentlint.claude.hooks.code.shell_input import jq_fields, operands, takes_stdin
from agentlint.claude.hooks.code.shell_output import (
    changes_of,
    end_of,
    is_quiet_search,
    output_of,
    prints_what_it_finds,
    redirected,
    reports_on_failure,
)
from agentlint.claude.hooks.code.shell_words import WordReader
from agentlint.claude.hooks.code.steps import Name, Step
from agentlint.claude.hooks.code.values import HOLE, Special, Unknown
from agentlint.claude.launch import program
from agentlint.syntax.shell import Command, Script, Word

if TYPE_CHECKING:
    pass

_HOOK_INPUT = object()
_MAX_EMBEDDED = 20
_OWN_FOLDER = r"""\$\((cd +"?\$\()?dirname +(-- +)?"?\$\{?(0|BASH_SOURCE(\[0\])?)\}?"?\)("? *(&&|;) *pwd( -P)?\))?"""


class CommandReader(WordReader):
    """`stdin` is the step whose value is piped to the command that is being read."""

    def __init__(self, code: Code, script: Script, *, includes_others: bool) -> None:
        super().__init__(code, script)
        self.includes_others = includes_others
        self.commands = {command.node.id: command for command in script.commands}
        self.functions = {script.token(node.named_children[0]).text for node in script.nodes("function_definition")}
        self._assigned = {each.start: each.value for each in script.assignments}
        self.own_names: set[str] = set()
        self.stdin: Step = _HOOK_INPUT
        self._embeddings_left = _MAX_EMBEDDED

    def _input(self, command: Command) -> Step:
        """What the command gets on stdin."""
        for redirect in reversed(command.redirects):
            if redirect.operator == "<<<" and redirect.target:
                return self.word(redirect.target)
            if redirect.operator.startswith("<<"):
                return self.here_document(redirect)
            if redirect.operator == "<" and getattr(redirect.target, "value", "") != "/dev/stdin":
                return Unknown.ANY
        if self.stdin is not _HOOK_INPUT:
            return self.stdin
        is_kept = command.before == "||" or any(
            each.operator == ">" and not each.descriptor for each in command.redirects
        )
        if takes_stdin(command):
            return steps.ReadInput(command.start, command.end, may_find_nothing=is_kept)
        return Unknown.FROM_INPUT if self._may_read_stdin(command) else Unknown.ANY

    def _may_read_stdin(self, command: Command) -> bool:
        return program(command.name or "") not in facts.load("hooks")["shell"]["without_input"]

    def succeeds(self, command: Command) -> Step:
        """The step that is true where a command succeeds."""
        if command.name in ("[", "[[", "test"):
            return self._test([word for word in command.words[1:] if word.text not in ("]", "]]")], command)
        test = steps.Equals(self.command(command), 0)
        if prints_what_it_finds(command):
            return steps.And(test, [redirected(command, output_of(command)), True])
        if reports_on_failure(command):
            return steps.Or(test, [redirected(command, output_of(command)), False])
        return test

    def _test(self, words: list[Word], command: Command) -> Step:
        texts = [word.text for word in words]
        for operators, join in ((("||", "-o"), steps.Or), (("&&", "-a"), steps.And)):
            if (at := next((at for at, text in enumerate(texts) if text in operators), 0)) and "(" not in texts:
                return join(self._test(words[:at], command), self._test(words[at + 1 :], command))
        if texts[:1] == ["!"]:
            return steps.Not(self._test(words[1:], command))
        if len(words) == 1 or (len(words) == 2 and texts[0] in ("-n", "-z")):
            value = self.word(words[-1])
            return steps.Not(value) if texts[0] == "-z" else value
        if len(words) == 3 and texts[1] in ("=", "==", "!=", "-eq", "-ne"):
            right = self.pattern(words[2]) if command.name == "[[" and not words[2].computed else self.word(words[2])
            test = steps.Equals(self.word(words[0]), right, words[2].start, words[2].end)
            return steps.Not(test) if texts[1] in ("!=", "-ne") else test
        return Unknown.FROM_MODE if texts[:1] == ["-t"] else steps.Derived([self.word(word) for word in words])

    def command(self, command: Command) -> Step:
        if command.name in ("[", "[[", "test"):
            return steps.If(self.succeeds(command), 0, 1)
        if not command.words or command.name in ("local", "export", "declare", "readonly", "typeset"):
            return self._assignments(command)
        if command.name == "exec" and len(command.words) == 1:
            return steps.Redirected(changes_of(command))
        step = self._builtin(command)
        return redirected(command, self._program(command) if step is None else step)

    def _assignments(self, command: Command) -> Step:
        found: list[Step] = []
        for node in command.node.named_children if command.node.type != "variable_assignment" else [command.node]:
            name = re.match(r"(\w*)(\[.*?\])?(\+?)", self.script.token(node).text)
            assert name
            value = node.child_by_field_name("value")
            if command.name in ("local", "declare", "typeset"):
                self.own_names.add(name[1])
            word = self._assigned.get(node.start_byte)
            step = self.word(word) if word else ""
            if value and value.type == "array":
                step = steps.NewList([self.text_of(each) for each in value.named_children])
            if name[3] or name[2]:
                step = steps.Joined([HOLE, steps.EnvVariable(name[1]), step])
            if value or command.name != "export":
                found.append(steps.Assign(Name(name[1]), step))
        has_status = "$(" in self.code.text[command.start : command.end] and not command.words
        return [*found, steps.Derived([found[-1].target]) if has_status and found else 0]

    def _builtin(self, command: Command) -> Step:
        """None for a command that is no part of the shell."""
        name, words = command.name, command.words[1:]
        if name in self.functions:
            is_spread = any(word.value in ("$@", "${@}") for word in words)
            keywords = {"*": Unknown.ANY} if is_spread else {}
            stdin = None if self.stdin is _HOOK_INPUT else self.stdin
            return [stdin, steps.FunctionCall(Name(f"{name}()"), [self.word(word) for word in words], keywords)]
        if name in ("exit", "return"):
            status = self.word(words[0]) if words else Name("?")
            return (steps.Quit if name == "exit" else steps.Return)(status, command.start, command.end)
        if name in ("break", "continue"):
            return steps.Break()
        if name in ("true", ":", "false", "set", "trap", "umask", "shopt"):
            return int(name == "false")
        if name == "shift":
            return [steps.Assign(Name(number), Name(str(int(number) + 1))) for number in "12345678"]
        if name in ("read", "mapfile", "unset", "let", "getopts") or (
            name == "printf" and words and words[0].value == "-v"
        ):
            source = steps.Derived([self._input(command)])
            names = [re.sub(r"\W.*", "", word.value) for word in words if not word.value.startswith("-")]
            return [*(steps.Assign(Name(each), source) for each in names), Unknown.ANY]
        if name in ("source", ".") and words:
            self._note_source(command, words[0])
        if name in ("echo", "printf"):
            text = self.echo(words) if name == "echo" else self.printf(words)
            return steps.Write(text, Special.STDOUT, command.start, end_of(command))
        return None

    @cached_property
    def _own_folder_names(self) -> set[str]:
        """The variables that hold nothing but the script's own folder."""
        held = [
            (each.name, each.value and re.fullmatch(_OWN_FOLDER, each.value.value)) for each in self.script.assignments
        ]
        return {name for name, is_own in held if is_own} - {name for name, is_own in held if not is_own}

    def _note_source(self, command: Command, word: Word) -> None:
        """Only a file that is named from the script's own folder."""
        start = re.match(rf"(?:{_OWN_FOLDER}|\$\{{?(?P<name>\w+)\}}?)/(?P<rest>[\w./-]+)$", word.value)
        if start and (not start["name"] or start["name"] in self._own_folder_names):
            is_optional = bool(command.within - {"program"}) or bool({command.before, command.after} & {"&&", "||"})
            self.code.imports.append(Import(start["rest"], word.start, word.end, "source", is_optional))

    def _program(self, command: Command) -> Step:
        name, stdin = program(command.name or ""), self._input(command)
        is_copy_to_file = name == "tee" and not any(re.search(r"/dev/|>\(", word.text) for word in command.words)
        if (name == "cat" and takes_stdin(command)) or is_copy_to_file:
            end = end_of(command) + sum(len(each.body) for each in command.redirects)
            return steps.Write(stdin, Special.STDOUT, command.start, end)
        if name == "jq" and (printed := self._jq(command, stdin)) is not None:
            return printed
        known = facts.load("hooks")["shell"]
        if name == "exec":
            return steps.Quit(steps.Foreign("", [stdin]))
        is_silent = name in known["silent"] or is_quiet_search(command)
        may_exit = name in ("source", ".", "eval") or (
            self.includes_others and name not in known["ordinary"] and not is_silent
        )
        if name in ("python", "node") and (embedded := self._embedded(command, stdin)):
            return embedded
        called = steps.Foreign(name, [stdin, *map(self.word, command.words)], not is_silent, may_exit)
        is_noisy = re.match(known["noisy"], " ".join(word.value for word in command.words[:6]))
        return [output_of(command), called] if is_noisy else called

    def _embedded(self, command: Command, stdin: Step) -> steps.Embedded | None:
        is_in_document = all(word.value == "-" for word in command.words[1:2])
        # What a command line hands to `-c` is read as code of its own.
        if (self.code.is_line and not is_in_document) or not self._embeddings_left:
            return None
        self._embeddings_left -= 1
        if not (inner := embedded_program(self.code, command)):
            return None
        if is_in_document:
            return steps.Embedded(inner, Special.SPENT_INPUT)
        is_fed = self.stdin is not _HOOK_INPUT or any(each.operator.startswith("<") for each in command.redirects)
        return steps.Embedded(inner, stdin if is_fed else None)

    def _jq(self, command: Command, stdin: Step) -> Step:
        """None for a filter that is not understood."""
        filters, words = operands(command), command.words
        if not filters:
            return None
        given = zip(words, words[1:], words[2:], strict=False)
        variables = {f"${name.value}": self.word(value) for option, name, value in given if option.value == "--arg"}
        place = command.start, end_of(command)
        if built := read_filter(filters[0].value, variables):
            return [stdin, steps.Write(steps.ToJson(built), Special.STDOUT, *place)]
        if not takes_stdin(command):
            return None
        parsed = Name("(jq)")
        fields = list(jq_fields(filters[0]))
        reads = [_member(parsed, field.path, field.start, field.end) for field in fields]
        is_one_field = len(reads) == 1 and re.fullmatch(
            r"""\s*\.[\w.]+\??(\s*//\s*(empty|""|\{\}|false))?\s*""", filters[0].value
        )
        value = (
            reads[0]
            if is_one_field and fields[0].path.count(".") + 1 == filters[0].value.count(".")
            else steps.Derived([parsed, *reads])
        )
        written = [steps.Assign(parsed, steps.FromJson(stdin)), steps.Write(value, Special.STDOUT, *place)]
        is_test = any(re.fullmatch(r"-\w*e\w*", word.value) for word in words)
        return [written, steps.Foreign("jq -e", [parsed], may_print=False)] if is_test else written


def _member(holder: Step, path: str, start: int, end: int) -> Step:
    *outer, last = path.split(".")
    for key in outer:
        holder = steps.Member(holder, key)
    return steps.Member(holder, last, start, end)
