"""Reads a hook that is written in JavaScript or TypeScript. Import it only when there is one."""

import re

from tree_sitter import Node

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.javascript_expressions import READS_INPUT, JavaScriptExpressionReader, braced_names
from agentlint.claude.hooks.code.javascript_syntax import open_bracket, parser
from agentlint.claude.hooks.code.parts import Code, Import
from agentlint.claude.hooks.code.steps import Function, Name, Step
from agentlint.claude.hooks.code.values import Special, Unknown

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": Special.UNDEFINED, "this": Special.OWN_OBJECT}
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_WRAPPERS = (
    *("expression_statement", "parenthesized_expression", "await_expression", "as_expression", "else_clause"),
    *("non_null_expression", "satisfies_expression", "template_substitution", "computed_property_name"),
)
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_WITHOUT_EFFECT = ("comment", "hash_bang_line", "type_alias_declaration", "interface_declaration", "regex")
_SHIFTS_OUTPUT = r"""console\.\w+ *=[^=]|process\.on(ce)?\(["'](exit|beforeExit)|\.write *=[^=]"""


def read(code: Code) -> None:
    code.reads_stdin = bool(re.search(READS_INPUT, code.text))
    # One byte for each character keeps the offsets equal.
    root = parser().parse(re.sub(r"[^\x01-\x7f]", "_", code.text).encode()).root_node
    if root.has_error:
        code.is_partial = True
        code.load_faults += open_bracket(root)
        return
    try:
        code.steps = [_JavaScriptReader(code).block(root.named_children), steps.Quit(0)]
    except RecursionError:
        code.is_partial = True
    else:
        code.is_followed = not re.search(_SHIFTS_OUTPUT, code.text)


class _JavaScriptReader(JavaScriptExpressionReader):
    def block(self, nodes: list[Node]) -> list[Step]:
        """Functions are declared first. A status that is set for later takes effect where the block ends."""
        nodes = [
            node.child_by_field_name("declaration") or node if node.type == "export_statement" else node
            for node in nodes
        ]
        found = [(node.type, self.step(node), self.text(node)[:16]) for node in nodes]
        ordered = [step for kind, step, _ in found if kind == "function_declaration"]
        exits = [step for _, step, start in found if start == "process.exitCode"]
        for kind, step, start in found:
            if kind != "function_declaration" and start != "process.exitCode":
                ordered += [*exits, step] if kind == "return_statement" else [step]
        return ordered + exits

    def step(self, node: Node) -> Step:
        kind = node.type
        if kind == "identifier":
            return Name(self.text(node))
        if kind in _WRAPPERS:
            return next((self.step(each) for each in node.named_children if each.type != "comment"), None)
        if kind in _CONSTANTS or kind in _WITHOUT_EFFECT:
            return _CONSTANTS.get(kind, Unknown.ANY)
        if kind in _FUNCTIONS:
            function = self.function(node)
            return (
                self.declare(node.child_by_field_name("name"), function) if kind == "function_declaration" else function
            )
        if kind in _LOOPS:
            item = self.declare(node.child_by_field_name("left"), steps.Joined([self.field(node, "right")]))
            if node.child_by_field_name("right") and "stdin" not in self.text(node.child_by_field_name("right")):
                item = self.declare(node.child_by_field_name("left"), steps.Derived([self.field(node, "right")]))
            return [
                self.field(node, "initializer"),
                steps.Loop([item, self.field(node, "condition"), self.branch(node, "body")]),
            ]
        reader = getattr(self, f"_{kind}", None)
        return reader(node) if reader else steps.Derived([self.step(each) for each in node.named_children])

    def declare(self, pattern: Node | None, value: Step) -> Step:
        if not pattern:
            return None
        if pattern.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
            self.own_names.add(self.text(pattern))
            return steps.Assign(Name(self.text(pattern)), value)
        if pattern.type in ("assignment_pattern", "object_assignment_pattern"):
            return self.declare(pattern.child_by_field_name("left"), steps.Or(value, self.field(pattern, "right")))
        whole = Name(f"(unpacked at {pattern.start_byte})")
        self.own_names.add(whole.name)
        parts: list[Step] = [steps.Assign(whole, value)]
        for part in pattern.named_children:
            key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
            is_keyed = pattern.type == "object_pattern" and part.type != "rest_pattern"
            member = steps.Member(whole, self.text(key), *key.byte_range) if is_keyed else steps.Derived([whole])
            parts.append(
                None if part.type == "comment" else self.declare(part.child_by_field_name("value") or part, member)
            )
        return parts

    def function(self, node: Node) -> Function:
        outer, self.own_names = self.own_names, set()
        listed = node.child_by_field_name("parameters") or node.child_by_field_name("parameter")
        written = listed.named_children if listed else []
        if listed and listed.type == "identifier":  # As in `x => x + 1`.
            written = [listed]
        parameters, start = [], []
        for each in (each for each in written if each.type != "comment"):
            name = Name(f"(parameter at {each.start_byte})")
            parameters.append((name.name, self.field(each, "value")))
            start.append(self.declare(each.child_by_field_name("pattern") or each, name))
        body = self.branch(node, "body")
        own, self.own_names = self.own_names, outer
        is_block = getattr(node.child_by_field_name("body"), "type", "") == "statement_block"
        return Function(parameters, [*start, body if is_block else steps.Return(body)], own)

    def _statement_block(self, node: Node) -> Step:
        return self.block(node.named_children)

    def _variable_declarator(self, node: Node) -> Step:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if module := re.match(r"""(?:await import|require)\((?:["']([^"']+)["']\))?""", self.text(value)):
            self.imported |= dict.fromkeys(re.findall(r"[\w$]+", self.text(name)), module[1] or ".")
        return self.declare(name, self.field(node, "value"))

    def _lexical_declaration(self, node: Node) -> Step:
        return [self.step(each) for each in node.named_children]

    _variable_declaration = _lexical_declaration

    def _import_statement(self, node: Node) -> None:
        source, words = node.child_by_field_name("source"), self.text(node)
        if source and not words.startswith("import type"):
            module = self.text(source)[1:-1]
            self.imported |= dict.fromkeys(
                re.findall(r"[\w$]+", words[6 : source.start_byte - node.start_byte]), module
            )
            self.code.imports.append(Import(module, *source.byte_range, "import", members=braced_names(words)))

    def _class_declaration(self, node: Node) -> Step:
        """The members of all the script's classes share one set of names, each with a dot before it."""
        body = node.child_by_field_name("body")
        methods = [each for each in body.named_children if each.type == "method_definition"] if body else []
        members = {f".{self.text(each.child_by_field_name('name'))}": self.function(each) for each in methods}
        start = (
            [steps.FunctionCall(members[".constructor"], [], {"*": Unknown.ANY})] if ".constructor" in members else []
        )
        maker = Function([], [*start, steps.Return(Special.OWN_OBJECT)], set())
        declared = self.declare(node.child_by_field_name("name"), maker)
        return [*(steps.Assign(Name(name), method) for name, method in members.items()), declared]

    def _if_statement(self, node: Node) -> Step:
        test = self.field(node, "condition")
        if re.search(
            r"require\.main ===? module|import\.meta\.(main|url)", self.text(node.child_by_field_name("condition"))
        ):
            test = "!" not in self.text(node.child_by_field_name("condition"))
        return steps.If(test, self.branch(node, "consequence"), self.branch(node, "alternative"))

    _ternary_expression = _if_statement

    def _switch_statement(self, node: Node) -> Step:
        body = node.child_by_field_name("body")
        chain: Step = None
        following: list[Step] = []
        subject = Name(f"(switch at {node.start_byte})")
        for case in reversed(body.named_children if body else []):
            statements = case.children_by_field_name("body")
            following = self.block(statements) or following
            test = steps.Equals(
                subject, self.field(case, "value"), *(case.child_by_field_name("value") or case).byte_range
            )
            chain = following if case.type == "switch_default" else steps.If(test, following, chain)
        return [steps.Assign(subject, self.field(node, "value")), steps.Loop(chain, runs_once=True)]

    def _break_statement(self, _: Node) -> Step:
        return steps.Break()

    _continue_statement = _break_statement

    def _return_statement(self, node: Node) -> Step:
        values = [each for each in node.named_children if each.type != "comment"]
        return steps.Return(self.step(values[0]), *values[0].byte_range) if values else steps.Return(Special.UNDEFINED)

    def _throw_statement(self, node: Node) -> Step:
        error = node.named_children[0].child_by_field_name("arguments")
        return steps.Throw(
            steps.Joined([self.step(each) for each in error.named_children] if error else []), *node.byte_range
        )

    def _try_statement(self, node: Node) -> Step:
        outer, self.in_try = self.in_try, True
        body = self.field(node, "body")
        self.in_try = outer
        handler, final = node.child_by_field_name("handler"), node.child_by_field_name("finalizer")
        return steps.Try(body, [self.branch(handler, "body")] if handler else [], final and self.field(final, "body"))
