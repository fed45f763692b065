"""Reads a hook that is written in shell: its lists, pipelines, branches and functions."""

import re
from typing import TYPE_CHECKING

from agentlint.claude.hooks.code import shell_input, steps
from agentlint.claude.hooks.code.parts import Code
from agentlint.claude.hooks.code.shell_commands import CommandReader
from agentlint.claude.hooks.code.steps import Function, Name, Step
from agentlint.claude.hooks.code.values import HOLE, Unknown
from agentlint.syntax.shell import Script

if TYPE_CHECKING:
    from tree_sitter import Node

_PARAMETERS = [(str(number), "") for number in range(1, 10)]
_GROUPS = ("program", "compound_statement", "do_group", "else_clause")
_PRINTS_LINES = (
    r"""\$\((cat [^|;&\n]*\.md"?|git log [^|;&\n]*-(n ?)?([2-9]|\d\d)\b[^|;&\n]*)( 2>/dev/null)?( \|\| .*)?\)"""
)
_EXIT_TRAP = r"(?m)^[^#\n]*\btrap +(?!.{0,3}(rm|kill|clean|_clean|- ))[^\n]*\b(EXIT|0)\s*$"


def read(code: Code) -> None:
    script = code.shell = Script(code.text)
    names = {command.name for command in script.commands}
    includes = not names.isdisjoint({"source", ".", "eval"})
    code.is_partial = bool(script.errors) or includes or "exec" in names
    code.reads_stdin = not names.isdisjoint({"cat", "jq", "read"}) or "stdin" in code.text
    shell_input.note_variables(code, script, includes_others=includes)
    if not script.errors:
        arguments = [steps.Assign(Name(name), Unknown.FROM_MODE) for name in (*"123456789", "@", "*", "#")]
        try:
            code.steps = [
                arguments,
                steps.Quit(_ShellReader(code, script, includes_others=includes).statement(script.root)),
            ]
        except RecursionError:
            code.is_partial = True
        else:
            code.is_followed = "trap" not in names or not re.search(_EXIT_TRAP, code.text)


class _ShellReader(CommandReader):
    def statement(self, node: "Node") -> Step:
        if command := self.commands.get(node.id):
            return self.command(command)
        if node.type in _GROUPS:
            return self.sequence(node.named_children)
        reader = getattr(self, f"_{node.type}", None)
        return reader(node) if reader else Unknown.ANY

    def sequence(self, nodes: list["Node"]) -> list[Step]:
        nodes = [node for node in nodes if node.type != "comment"]
        found = [self.statement(node) for node in nodes]
        for index, node in enumerate(nodes[1:]):
            if re.search(
                r"\$\?|^(exit|return)$", self.code.text[node.start_byte : min(node.end_byte, node.start_byte + 200)]
            ):
                found[index] = steps.Assign(Name("?"), found[index])
        return found

    def condition(self, node: "Node") -> Step:
        """The step that is true where a statement succeeds."""
        if command := self.commands.get(node.id):
            return self.succeeds(command)
        if node.type == "negated_command":
            return steps.Not(self.condition(node.named_children[-1]))
        if node.type == "list":
            left, operator, right = (child for child in node.children if child.type != "comment")
            return (steps.And if operator.type == "&&" else steps.Or)(self.condition(left), self.condition(right))
        if node.type == "redirected_statement" and (body := node.child_by_field_name("body")) and not _piped(node):
            return self.condition(body)
        if node.type == "pipeline" and (last := self._last_of_pipeline(node)):
            return self._feeding(node, last, as_test=True)
        return steps.Equals(self.statement(node), 0)

    def _list(self, node: "Node") -> Step:
        left, operator, right = (child for child in node.children if child.type != "comment")
        test, rest = self.condition(left), [steps.Assign(Name("?"), Unknown.ANY), self.statement(right)]
        return steps.If(test, rest, 1) if operator.type == "&&" else steps.If(test, 0, rest)

    def _negated_command(self, node: "Node") -> Step:
        return steps.If(self.condition(node), 0, 1)

    def _redirected_statement(self, node: "Node") -> Step:
        """Each command knows its own redirections. The grammar hides the rest of a line in a here-document's."""
        body = node.child_by_field_name("body")
        first = self.statement(body) if body else 0
        for redirect in node.children_by_field_name("redirect"):
            for child in redirect.named_children if redirect.type == "heredoc_redirect" else ():
                if child.type == "pipeline":
                    return [steps.Subshell(first, is_captured=True), steps.Foreign("", [])]
            if right := redirect.child_by_field_name("right"):
                return [first, steps.If(Unknown.ANY, self.statement(right))]
        return first

    def _last_of_pipeline(self, node: "Node") -> "Node | None":
        parts = [child for child in node.named_children if child.type != "comment"]
        return parts[-1] if len(parts) > 1 else None

    def _pipeline(self, node: "Node") -> Step:
        last = self._last_of_pipeline(node)
        return self._feeding(node, last, as_test=False) if last else Unknown.ANY

    def _feeding(self, node: "Node", last: "Node", *, as_test: bool) -> Step:
        outer, is_negated = self.stdin, False
        for part in node.named_children:
            if part.id != last.id and part.type != "comment":
                is_negated = is_negated or part.type == "negated_command"
                inner = part.named_children[-1] if part.type == "negated_command" else part
                self.stdin = steps.Subshell(self.statement(inner), is_captured=True, is_plain=True)
        if last.type in ("while_statement", "compound_statement", "subshell"):
            piped, self.stdin = self.stdin, Unknown.FROM_INPUT
            found: Step = [piped, steps.Subshell(self.statement(last))]
            found = steps.Equals(found, 0) if as_test else found
        else:
            found = self.condition(last) if as_test else self.statement(last)
        self.stdin = outer
        if not is_negated:
            return found
        return steps.Not(found) if as_test else steps.Derived([found])

    def _subshell(self, node: "Node") -> Step:
        return steps.Subshell(self.sequence(node.named_children))

    def substitution(self, node: "Node") -> Step:
        parts = node.named_children
        is_plain = len(parts) == 1 and parts[0].type in ("command", "pipeline", "redirected_statement")
        # `$(a || true)` and `$(a || echo "")` are `$(a)` with a default.
        if len(parts) == 1 and re.search(r"""\|\| (true|:|echo (""|''|.\{\}.))\s*\)$""", self.script.token(node).text):
            parts, is_plain = parts[0].named_children[:1] if parts[0].type == "list" else parts, parts[0].type == "list"
        body = self.sequence(parts)
        printed = steps.Subshell(body, is_captured=True, is_plain=is_plain)
        has_lines = re.fullmatch(_PRINTS_LINES, self.script.token(node).text[:300])
        return steps.Joined([printed, "\n", HOLE]) if has_lines else printed

    def _if_statement(self, node: "Node") -> Step:
        return self._clause(node.children)

    def _clause(self, children: list["Node"]) -> Step:
        """An `if` or an `elif`, with the clauses that follow it."""
        then = next(index for index, child in enumerate(children) if child.type == "then")
        *before, test = (child for child in children[:then] if child.is_named and child.type != "comment")
        later = [child for child in children[then:] if child.type in ("elif_clause", "else_clause")]
        start, condition = self.sequence(before), self.condition(test)
        body = self.sequence([child for child in children[then:] if child.is_named and child not in later])
        otherwise: Step = 0
        if later:
            otherwise = (
                self._clause([*later[0].children, *later[1:]])
                if later[0].type == "elif_clause"
                else self.statement(later[0])
            )
        return [
            start,
            steps.If(
                condition,
                [steps.Assign(Name("?"), Unknown.ANY), body],
                [steps.Assign(Name("?"), Unknown.ANY), otherwise],
            ),
        ]

    def _case_statement(self, node: "Node") -> Step:
        subject, value = Name(f"(case at {node.start_byte})"), node.child_by_field_name("value")
        start = steps.Assign(subject, self.text_of(value) if value else Unknown.ANY)
        chain: Step = 0
        for item in reversed([child for child in node.named_children if child.type == "case_item"]):
            patterns = item.children_by_field_name("value")
            body = [0, *self.sequence([child for child in item.named_children if child not in patterns])]
            test: Step = False
            for pattern in patterns:
                wanted = self.pattern_of(pattern)
                test = True if wanted == HOLE else steps.Or(test, steps.Equals(subject, wanted, *pattern.byte_range))
            chain = body if test is True else steps.If(test, body, chain)
        return [start, chain]

    def _for_statement(self, node: "Node") -> Step:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        item = steps.Derived([self.text_of(each) for each in node.children_by_field_name("value")])
        start = steps.Assign(Name(self.script.token(variable).text), item) if variable else None
        tests = [
            self.condition(each)
            for each in node.children_by_field_name("condition")
            if node.type == "while_statement" and each.is_named
        ]
        return steps.Loop([start, *tests, self.statement(body) if body else None])

    _while_statement = _c_style_for_statement = _for_statement

    def _function_definition(self, node: "Node") -> Step:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if not name or not body:
            return 0
        outer = self.own_names, self.stdin
        self.own_names, self.stdin = {"@", "*", "#"}, Unknown.FROM_INPUT
        every = steps.Joined([part for number, _ in _PARAMETERS[:4] for part in (Name(number), " ")])
        start = [steps.Assign(Name("@"), every), steps.Assign(Name("*"), Name("@"))]
        function = Function(_PARAMETERS, [start, steps.Return(self.statement(body))], self.own_names)
        self.own_names, self.stdin = outer
        return [steps.Assign(Name(f"{self.script.token(name).text}()"), function), 0]


def _piped(node: "Node") -> bool:
    return any(child.type == "heredoc_redirect" for child in node.children)
