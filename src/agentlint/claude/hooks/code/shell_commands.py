"""Reads one simple command of a shell script, and its words."""

import re
from itertools import repeat
from typing import TYPE_CHECKING

from agentlint.claude import facts
from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.embedded import embedded_program
from agentlint.claude.hooks.code.objects import read_filter
from agentlint.claude.hooks.code.parts import Code, Import
from agentlint.claude.hooks.code.shell_input import jq_fields, operands, takes_stdin
from agentlint.claude.hooks.code.steps import Name, Step
from agentlint.claude.hooks.code.values import HOLE, Special, Unknown
from agentlint.claude.launch import program
from agentlint.syntax.shell import Command, Redirect, Script, Word
from agentlint.syntax.shell.parts import read_word

if TYPE_CHECKING:
    from tree_sitter import Node

_DESCRIPTORS = {"/dev/stdout": 1, "/dev/stderr": 2}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_HOOK_INPUT = object()
_MAX_EMBEDDED = 20
_OWN_FOLDER = r"""\$\((cd +"?\$\()?dirname +(-- +)?"?\$\{?(0|BASH_SOURCE(\[0\])?)\}?"?\)("? *(&&|;) *pwd( -P)?\))?"""


class CommandReader:
    """`stdin` is the step whose value is piped to the command that is being read."""

    def __init__(self, code: Code, script: Script, *, includes_others: bool) -> None:
        self.code = code
        self.script = script
        self.includes_others = includes_others
        self.commands = {command.node.id: command for command in script.commands}
        self.functions = {script.token(node.named_children[0]).text for node in script.nodes("function_definition")}
        self.substitutions = {node.end_byte: node for node in script.nodes("command_substitution")}
        self.own_names: set[str] = set()
        self.stdin: Step = _HOOK_INPUT
        # What a command line embeds is read as code of its own.
        self._embeddings = repeat(True, 0 if code.is_line else _MAX_EMBEDDED)

    def substitution(self, node: "Node") -> Step:
        raise NotImplementedError

    def text_of(self, node: "Node") -> Step:
        return self.word(read_word(node, self.code.text))

    def pattern_of(self, node: "Node") -> Step:
        return self._pattern(read_word(node, self.code.text))

    def _pattern(self, word: Word) -> Step:
        if word.computed or re.search(r"[?\[(|]", word.bare):
            return steps.Derived([self.word(word)])
        return re.sub(r"\*+", HOLE, word.value) if "*" in word.bare else word.value

    def word(self, word: Word) -> Step:
        if not word.computed:
            return _unescaped(word.value) if word.text.startswith("$'") else word.value
        parts: list[Step] = []
        rest = word.value
        for token in word.computed:
            before, _, rest = rest.partition(token.text)
            node = self.substitutions.get(token.end) if token.text.startswith(("$(", "`")) else None
            parts += before, self.substitution(node) if node else _expansion(token.text)
        return steps.Joined([*parts, rest])

    def _here_document(self, redirect: Redirect) -> Step:
        if redirect.target and re.search(r"""["'\\]""", redirect.target.text):
            return redirect.body
        pieces = re.split(r"(\\[$`\\]|\$\w+|\$\{[^}\n]*\}|\$\(.*\)|`[^`\n]*`)", redirect.body)
        return steps.Joined(
            [
                (piece[1] if piece[0] == "\\" else _expansion(piece)) if at % 2 else piece
                for at, piece in enumerate(pieces)
            ]
        )

    def _input(self, command: Command) -> Step:
        """What the command gets on stdin."""
        for redirect in reversed(command.redirects):
            if redirect.operator == "<<<" and redirect.target:
                return self.word(redirect.target)
            if redirect.operator.startswith("<<"):
                return self._here_document(redirect)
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
        if _prints_what_it_finds(command):
            return steps.And(test, [_redirected(command, _output_of(command)), True])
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
            right = self._pattern(words[2]) if command.name == "[[" and not words[2].computed else self.word(words[2])
            test = steps.Equals(self.word(words[0]), right, words[2].start, words[2].end)
            return steps.Not(test) if texts[1] in ("!=", "-ne") else test
        return Unknown.FROM_MODE if texts[:1] == ["-t"] else steps.Derived([self.word(word) for word in words])

    def command(self, command: Command) -> Step:
        if command.name in ("[", "[[", "test"):
            return steps.If(self.succeeds(command), 0, 1)
        if not command.words or command.name in ("local", "export", "declare", "readonly", "typeset"):
            return self._assignments(command)
        if command.name == "exec" and len(command.words) == 1:
            return steps.Redirected(_changes(command))
        step = self._builtin(command)
        return _redirected(command, self._program(command) if step is None else step)

    def _assignments(self, command: Command) -> Step:
        found: list[Step] = []
        for node in command.node.named_children if command.node.type != "variable_assignment" else [command.node]:
            name = re.match(r"(\w*)(\[.*?\])?(\+?)", self.script.token(node).text)
            assert name
            value = node.child_by_field_name("value")
            if command.name in ("local", "declare", "typeset"):
                self.own_names.add(name[1])
            step = self.text_of(value) if value else ""
            if value and value.type == "array":
                step = steps.NewList([self.text_of(each) for each in value.named_children])
            if name[3] or name[2]:
                step = steps.Joined([HOLE, steps.Setting(name[1]), step])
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
            return [stdin, steps.Call(Name(f"{name}()"), [self.word(word) for word in words], keywords)]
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
            text = self._echo(words) if name == "echo" else self._printf(words)
            return steps.Write(text, Special.STDOUT, command.start, _end_of(command))
        return None

    def _note_source(self, command: Command, word: Word) -> None:
        """Only a file that is named from the script's own folder."""
        start = re.match(rf"(?:{_OWN_FOLDER}|\$\{{?(?P<name>\w+)\}}?)/(?P<rest>[\w./-]+)$", word.value)
        values = [each.value for each in self.script.assignments if start and each.name == start["name"]]
        is_own = start and (
            not start["name"] or (len(values) == 1 and values[0] and re.fullmatch(_OWN_FOLDER, values[0].value))
        )
        if start and is_own:
            is_optional = bool(command.within - {"program"}) or bool({command.before, command.after} & {"&&", "||"})
            self.code.imports.append(Import(start["rest"], word.start, word.end, "source", is_optional))

    def _echo(self, words: list[Word]) -> Step:
        flags = "".join(word.value for word in words[:2] if re.fullmatch(r"-[neE]+", word.value))
        parts = [self.word(word) for word in words if not re.fullmatch(r"-[neE]+", word.value)]
        text = steps.Joined([piece for part in parts for piece in (part, " ")][:-1])
        return _with_escapes(text) if "e" in flags or self.code.is_posix else text

    def _printf(self, words: list[Word]) -> Step:
        words = [word for word in words if word.value != "--"]
        if not words or words[0].computed:
            return steps.Joined([self.word(word) for word in words])
        values = [self.word(word) for word in words[1:]]
        parts: list[Step] = []
        for at, piece in enumerate(re.split(r"(%[-\d.]*[a-zA-Z%])", words[0].value)):
            if piece == "%%" or not at % 2:
                parts.append(_unescaped(piece).replace('\\"', '"'))
            else:
                value = values.pop(0) if values else ""
                parts.append(value if piece == "%s" else steps.Derived([value]))
        return steps.Joined(parts + values)

    def _program(self, command: Command) -> Step:
        name, stdin = program(command.name or ""), self._input(command)
        if name == "cat" and takes_stdin(command):
            end = _end_of(command) + sum(len(each.body) for each in command.redirects)
            return steps.Write(stdin, Special.STDOUT, command.start, end)
        if name == "jq" and (printed := self._jq(command, stdin)) is not None:
            return printed
        known = facts.load("hooks")["shell"]
        if name == "exec":
            return steps.Quit(steps.Foreign("", [stdin]))
        is_silent = name in known["silent"] or _is_quiet_search(command)
        may_exit = name in ("source", ".", "eval") or (
            self.includes_others and name not in known["ordinary"] and not is_silent
        )
        if self._reads_program_from_stdin(command):
            self.code.second_read = self.code.second_read or (command.start, command.end)
        if (
            name in ("python", "node")
            and next(self._embeddings, None)
            and (inner := embedded_program(self.code, command))
        ):
            is_fed = self.stdin is not _HOOK_INPUT or any(each.operator.startswith("<") for each in command.redirects)
            return steps.Embedded(inner, stdin if is_fed else None)
        called = steps.Foreign(name, [stdin, *map(self.word, command.words)], not is_silent, may_exit)
        is_noisy = re.match(known["noisy"], " ".join(word.value for word in command.words[:6]))
        return [_output_of(command), called] if is_noisy else called

    def _reads_program_from_stdin(self, command: Command) -> bool:
        """Whether Python gets its code in a here-document, and that code looks for the hook's input on stdin."""
        bodies = "".join(each.body for each in command.redirects if not each.descriptor)
        is_bare = all(word.value.startswith("-") for word in command.words[1:2]) and "-c" not in (
            word.value for word in command.words
        )
        return (
            program(command.name or "") == "python"
            and is_bare
            and bool(re.search(r"json\.load\(sys\.stdin\)|sys\.stdin\.read\(\)", bodies))
        )

    def _jq(self, command: Command, stdin: Step) -> Step:
        """None for a filter that is not understood."""
        filters, words = operands(command), command.words
        if not filters:
            return None
        given = zip(words, words[1:], words[2:], strict=False)
        variables = {f"${name.value}": self.word(value) for option, name, value in given if option.value == "--arg"}
        place = command.start, _end_of(command)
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


def _expansion(text: str) -> Step:
    if plain := re.fullmatch(r"\$(?:([\w@*?#]+)|\{([\w@*]+)\})", text):
        return steps.Setting(plain[1] or plain[2])
    if defaulted := re.fullmatch(r"\$\{(\w+):?-([^$`\\]*)\}", text):
        return steps.Or(steps.Setting(defaulted[1]), defaulted[2].strip("\"'"))
    return steps.Derived([steps.Setting(name) for name in re.findall(r"\$\{?[#!]?(\w+)", text)])


def _unescaped(text: str) -> str:
    return re.sub(r"\\([ntr\\])", lambda match: _ESCAPES[match[1]], text)


def _with_escapes(step: Step) -> Step:
    if isinstance(step, steps.Joined):
        return steps.Joined([_with_escapes(part) for part in step.parts])
    return _unescaped(step) if isinstance(step, str) else step


def _end_of(command: Command) -> int:
    return max([command.end, *(each.end for each in command.redirects)])


def _changes(command: Command) -> list[tuple[int, int | None]]:
    changes: list[tuple[int, int | None]] = []
    for each in command.redirects:
        if ">" in each.operator:
            target = each.target.value if each.target else ""
            source = (
                int(target) if each.operator == ">&" and re.fullmatch("[0-9]", target) else _DESCRIPTORS.get(target)
            )
            descriptors = (1, 2) if each.operator.startswith("&") else (int(each.descriptor[:2] or 1),)
            changes += ((descriptor, source) for descriptor in descriptors)
    return changes


def _redirected(command: Command, step: Step) -> Step:
    changes = _changes(command)
    return steps.Redirected(changes, step) if changes else step


def _is_quiet_search(command: Command) -> bool:
    is_quiet = any(re.fullmatch(r"-[a-zA-Z]*q[a-zA-Z]*|--quiet|--silent", word.value) for word in command.words)
    return command.name in ("grep", "egrep", "rg") and is_quiet


def _prints_what_it_finds(command: Command) -> bool:
    words = [word.value for word in command.words[:2]]
    return (command.name in ("grep", "egrep", "rg", "which") and not _is_quiet_search(command)) or words == [
        "command",
        "-v",
    ]


def _output_of(command: Command) -> Step:
    return steps.Write("", Special.STDOUT, command.start, command.end, program(command.name or ""))
