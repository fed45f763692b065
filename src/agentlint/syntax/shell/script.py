"""One walk over tree-sitter's tree that collects what the rules and the permission model ask about."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from agentlint.syntax.shell.parts import EXPANSIONS, Assignment, Command, Expansion, Redirect, Token, read_word

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

MAX_DEPTH = 100
MAX_LENGTH = 500_000
MAX_PIPES = 3_000  # To recover from an error, the parser needs memory in the square of a pipeline's length.

_OPERATORS = frozenset({"&&", "||", "|", "|&", ";", "&"})
_REDIRECTS = frozenset({"file_redirect", "heredoc_redirect", "herestring_redirect"})
_COMMANDS = frozenset({"command", "test_command", "declaration_command", "unset_command", "variable_assignments"})
# These only join commands: operators reach through them, and a long chain of them is no nesting.
_JOINS = frozenset({"list", "pipeline", "redirected_statement", "negated_command", "heredoc_redirect"})
_EXPRESSIONS = frozenset({"binary_expression", "unary_expression", "parenthesized_expression", "ternary_expression"})
_NO_SPLITTING = frozenset({"string", "heredoc_body", "variable_assignment"})
_BASH_TOKENS = ("[[", "<<<", "((", "<(", ">(", "&>", "&>>", "|&", "function", "ansi_c_string", "array")


@cache
def _parser() -> Parser:
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


class _Sequence:
    """The state of one run of commands joined by operators."""

    last: Command | None = None
    operator = ""


class _Scope(NamedTuple):
    sequence: _Sequence
    within: frozenset[str] = frozenset()
    depth: int = 0
    quoted: bool = False
    in_command: bool = False
    inherited: tuple[Redirect, ...] = ()
    trailing: tuple[Node, ...] = ()  # Redirects that the grammar hangs on a whole list, but belong to its last part.


class Script:
    """A parsed command line or script. Every list is in source order and reaches into groups and substitutions.

    In the nodes of `root` and `nodes()`, `start_byte` and `end_byte` are character offsets. Read their text with
    `token()`, never with `Node.text`.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.commands: list[Command] = []
        self.assignments: list[Assignment] = []
        self.expansions: list[Expansion] = []
        self.errors: list[Token] = []  # What is past a limit, or refused by the grammar, as some valid bash is.
        self._nodes: defaultdict[str, list[Node]] = defaultdict(list)
        self.is_too_large = len(text) > MAX_LENGTH or text.count("|") - 2 * text.count("||") > MAX_PIPES
        if self.is_too_large:
            text = ""
            self.errors.append(Token("", 0, 0))
        # One byte for each character keeps the offsets equal. The shell gives no meaning to those replaced.
        self.root = _parser().parse(re.sub(r"[^\x01-\x7f]", ".", text).encode()).root_node
        stack, has_error = [(self.root, _Scope(_Sequence()))], self.root.has_error
        while stack:
            node, scope = stack.pop()
            kind = node.type
            self._nodes[kind].append(node)
            # Most nodes are plain tokens, which need no more.
            if node.child_count or kind in _OPERATORS or has_error or scope.depth > MAX_DEPTH:
                stack += reversed(self._visit(node, kind, scope))
        if has_error and not self.errors:
            self.errors.append(self.token(self.root))

    def nodes(self, *types: str) -> list[Node]:
        """The nodes of these types in tree-sitter-bash's grammar. The type of a keyword or operator is its text."""
        return sorted((node for kind in types for node in self._nodes.get(kind, ())), key=lambda node: node.start_byte)

    def token(self, node: Node) -> Token:
        return Token(self.text[node.start_byte : node.end_byte], node.start_byte, node.end_byte)

    @property
    def bashisms(self) -> list[Token]:
        """The syntax that bash has and a POSIX shell lacks."""
        return [self.token(node) for node in self.nodes(*_BASH_TOKENS)]

    def _visit(self, node: Node, kind: str, scope: _Scope) -> list[tuple[Node, _Scope]]:
        """The children that are to be visited."""
        sequence = scope.sequence
        if node.is_error or node.is_missing or scope.depth > MAX_DEPTH:
            self.errors.append(self.token(node))
            if scope.depth > MAX_DEPTH:
                return []
        if kind in _OPERATORS:
            if sequence.last:
                sequence.last.after = kind
            sequence.last, sequence.operator = None, kind
        elif kind in _JOINS:
            return list(self._joined(node, scope))
        elif node.child_count:
            return self._nested(node, kind, scope)
        return []

    def _joined(self, node: Node, scope: _Scope) -> Iterator[tuple[Node, _Scope]]:
        children = node.children
        plain = scope._replace(trailing=()) if scope.trailing else scope
        if node.type != "redirected_statement":
            yield from ((child, plain) for child in children[:-1])
            yield from ((child, scope) for child in children[-1:])
            return
        scope = scope._replace(trailing=(*(child for child in children if child.type in _REDIRECTS), *scope.trailing))
        body = node.child_by_field_name("body")
        if body is None:
            self._add_command(node, [], scope)
        yield from ((child, scope if child == body else plain) for child in children)

    def _nested(self, node: Node, kind: str, scope: _Scope) -> list[tuple[Node, _Scope]]:
        children = node.children
        quoted, inherited = scope.quoted or kind in _NO_SPLITTING or children[0].type == "[[", scope.inherited
        if kind in _COMMANDS:
            self._add_command(node, children, scope)
        elif kind == "variable_assignment":
            self.assignments.append(self._assignment(node))
            if not scope.in_command:
                self._add_command(node, [node], scope)
        elif kind in EXPANSIONS:
            self._add_expansion(node, quoted)
        elif kind in ("command_substitution", "process_substitution"):
            quoted, inherited = False, ()
        elif kind not in _REDIRECTS and kind != "heredoc_body":
            scope.sequence.last, scope.sequence.operator = None, ""
            inherited += tuple(map(self._redirect, _flatten(scope.trailing)))
            if variable := node.child_by_field_name("variable"):
                self.assignments.append(Assignment(self.token(variable).text, None, *variable.byte_range))
        inner = _Scope(_Sequence(), scope.within | {kind}, scope.depth + 1, quoted, kind in _COMMANDS, inherited)
        return [(child, inner) for child in children]

    def _add_command(self, node: Node, children: list[Node], scope: _Scope) -> None:
        command = Command(node, scope.within)
        command.redirects += scope.inherited
        stack = [*children, *scope.trailing][::-1]
        while stack:
            child = stack.pop()
            if child.type in _REDIRECTS:
                command.redirects.append(self._redirect(child))
                # The grammar files whatever follows a redirect under it, further arguments included.
                rest = child.children_by_field_name("destination")[1:] + child.children_by_field_name("argument")
                stack += reversed(rest + child.children_by_field_name("redirect"))
            elif child.type in _EXPRESSIONS:
                stack += reversed(child.children)
            elif child.type == "variable_assignment" and not command.words:
                command.assignments.append(self._assignment(child))
            elif child.end_byte > child.start_byte and child.type != "comment":
                command.words.append(read_word(child, self.text))
                command.end = max(command.end, child.end_byte)
        command.before = scope.sequence.operator
        scope.sequence.last, scope.sequence.operator = command, ""
        self.commands.append(command)

    def _assignment(self, node: Node) -> Assignment:
        value = node.child_by_field_name("value")
        return Assignment(self.token(node.children[0]).text, value and read_word(value, self.text), *node.byte_range)

    def _redirect(self, node: Node) -> Redirect:
        children = node.children
        descriptor = self.token(children.pop(0)).text if children[0].type == "file_descriptor" else ""
        target = read_word(children[1], self.text) if len(children) > 1 else None
        body = "".join(self.token(child).text for child in children if child.type == "heredoc_body")
        end = target.end if target else node.end_byte
        return Redirect(children[0].type if children else "", descriptor, target, node.start_byte, end, body)

    def _add_expansion(self, node: Node, quoted: bool) -> None:
        written = self.token(node).text.lstrip()
        if match := re.match(r"\$(\{)?([#!]?\w+|[^\w{])(:?[-=+?]|[^\w}]{1,2})?", written):
            braced, name, operator = match.groups("")
            if len(name) > 1 and name[0] in "#!":
                name, operator = name[1:], name[0]
            end = node.end_byte
            self.expansions.append(Expansion(name, end - len(written), end, quoted, bool(braced), operator))


def _flatten(redirects: tuple[Node, ...]) -> Iterator[Node]:
    for redirect in redirects:
        yield redirect
        yield from redirect.children_by_field_name("redirect")
