"""Reads a hook that is written in JavaScript or TypeScript. Import it only when there is one."""

import re
from collections import Counter
from functools import cache

import tree_sitter
import tree_sitter_typescript
from tree_sitter import Node

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.parts import Code, Import, LoadFault, Variable
from agentlint.claude.hooks.code.steps import Function, Name, Step
from agentlint.claude.hooks.code.values import HOLE, Special, Unknown

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": Special.UNDEFINED, "this": Special.OWN_OBJECT}
_VALUES = {"process.stdin": steps.Stdin(), "process.argv": Unknown.FROM_MODE, "process.stdin.isTTY": Unknown.FROM_MODE}
_STREAMS = {
    **dict.fromkeys(("console.log", "console.info", "process.stdout.write"), Special.STDOUT),
    **dict.fromkeys(("console.error", "console.warn", "process.stderr.write"), Special.STDERR),
}
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_WRAPPERS = (
    *("expression_statement", "parenthesized_expression", "await_expression", "as_expression", "else_clause"),
    *("non_null_expression", "satisfies_expression", "template_substitution", "computed_property_name"),
)
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_WITHOUT_EFFECT = ("comment", "hash_bang_line", "type_alias_declaration", "interface_declaration", "regex")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_SHIFTS_OUTPUT = r"""console\.\w+ *=[^=]|process\.on(ce)?\(["'](exit|beforeExit)|\.write *=[^=]"""
_READS_INPUT = r"(?i)stdin|readFileSync\d*\(0"


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_typescript.language_typescript()))


def read(code: Code) -> None:
    code.reads_stdin = bool(re.search(_READS_INPUT, code.text))
    # One byte for each character keeps the offsets equal.
    root = _parser().parse(re.sub(r"[^\x01-\x7f]", "_", code.text).encode()).root_node
    if root.has_error:
        code.is_partial = True
        code.load_faults += _open_bracket(root)
        return
    try:
        code.steps = [_Reader(code).block(root.named_children), steps.Quit(0)]
    except RecursionError:
        code.is_partial = True
    else:
        code.is_followed = not re.search(_SHIFTS_OUTPUT, code.text)


def _open_bracket(root: Node) -> list[LoadFault]:
    """Confirms a syntax error by counting. The grammar alone is no proof, since it rejects some valid code."""
    tokens, stack, errors = Counter[str](), [root], []
    while stack:
        node = stack.pop()
        stack += node.children
        tokens[node.type.removeprefix("$")] += not node.is_missing
        if node.is_error or node.is_missing:
            errors.append(node)
    for opener, closer in ("{}", "()", "[]"):
        if errors and abs(tokens[opener] - tokens[closer]) == 1:
            start = min(node.start_byte for node in errors)
            reason = (
                f"a `{opener}` is never closed" if tokens[opener] > tokens[closer] else f"one `{closer}` is too many"
            )
            return [LoadFault(max(start - 1, 0), start, reason, "mend the syntax: `node --check` finds the place")]
    return []


class _Reader:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.own_names: set[str] = set()
        self.imported: dict[str, str] = {}
        """The module that each imported name comes from."""
        self.is_sure_to_run = True
        self.in_try = False

    def text(self, node: Node | None) -> str:
        return self.code.text[node.start_byte : node.end_byte] if node else ""

    def field(self, node: Node, name: str) -> Step:
        child = node.child_by_field_name(name)
        return self.step(child) if child else Special.UNDEFINED

    def branch(self, node: Node, name: str) -> Step:
        outer, self.is_sure_to_run = self.is_sure_to_run, False
        found = self.field(node, name)
        self.is_sure_to_run = outer
        return found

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
        written = listed.named_children if listed and listed.type != "identifier" else [listed] if listed else []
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
            self.code.imports.append(Import(module, *source.byte_range, "import"))

    def _class_declaration(self, node: Node) -> Step:
        """The members of all the script's classes share one set of names, each with a dot before it."""
        body = node.child_by_field_name("body")
        methods = [each for each in body.named_children if each.type == "method_definition"] if body else []
        members = {f".{self.text(each.child_by_field_name('name'))}": self.function(each) for each in methods}
        start = [steps.Call(members[".constructor"], [], {"*": Unknown.ANY})] if ".constructor" in members else []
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

    def _number(self, node: Node) -> Step:
        return int(self.text(node)) if re.fullmatch(r"\d{1,9}", self.text(node)) else Unknown.ANY

    def _string(self, node: Node) -> Step:
        parts = [self.step(each) for each in node.named_children]
        return "".join(parts) if all(isinstance(part, str) for part in parts) else steps.Joined(parts)

    _template_string = _string

    def _string_fragment(self, node: Node) -> Step:
        return self.text(node)

    def _escape_sequence(self, node: Node) -> Step:
        escaped = self.text(node)[1:]
        return _ESCAPES.get(escaped, escaped) if len(escaped) == 1 else HOLE

    def _array(self, node: Node) -> Step:
        return steps.NewList([self.step(each) for each in node.named_children if each.type != "comment"])

    def _object(self, node: Node) -> Step:
        entries: list[tuple[Step, Step]] = []
        for each in node.named_children:
            key = each.child_by_field_name("key") or each.child_by_field_name("name")
            if key:
                name = self.text(key) if key.type == "property_identifier" else self.step(key)
                entries.append((name, self.field(each, "value") if each.type == "pair" else self.function(each)))
            elif each.type == "spread_element":
                entries.append((None, self.step(each.named_children[0])))
            elif each.type != "comment":
                entries.append((self.text(each), Name(self.text(each))))
        return steps.NewObject(entries)

    def _member_expression(self, node: Node) -> Step:
        holder, key = node.child_by_field_name("object"), node.child_by_field_name("property") or node
        if self.text(holder) == "process.env":
            self.code.variables.append(Variable(self.text(key), *node.byte_range, True))
            return steps.Setting(self.text(key))
        if node.end_byte - node.start_byte < 20 and self.text(node) in _VALUES:
            return _VALUES[self.text(node)]
        inner = self.field(node, "object")
        start = inner.start if isinstance(inner, steps.Member) and isinstance(inner.holder, Name) else key.start_byte
        return steps.Member(inner, self.text(key), start or key.start_byte, key.end_byte)

    def _subscript_expression(self, node: Node) -> Step:
        index = node.child_by_field_name("index") or node
        return steps.Member(self.field(node, "object"), self.field(node, "index"), *index.byte_range)

    def _assignment_expression(self, node: Node) -> Step:
        target, value = self.field(node, "left"), self.field(node, "right")
        written = self.text(node.child_by_field_name("left"))
        if written == "process.exitCode":
            return steps.Quit(value, *node.byte_range)
        if node.type == "augmented_assignment_expression":
            value = steps.Joined([target, value, steps.Derived([]) if isinstance(value, int) else ""])
        return steps.Assign(target, value) if isinstance(target, Name | steps.Member) else value

    _augmented_assignment_expression = _assignment_expression

    def _update_expression(self, node: Node) -> Step:
        target = self.field(node, "argument")
        return steps.Assign(target, Unknown.ANY) if isinstance(target, Name | steps.Member) else None

    def _unary_expression(self, node: Node) -> Step:
        operator, inner = self.text(node.child_by_field_name("operator")), self.field(node, "argument")
        if operator == "delete" and isinstance(inner, steps.Member):
            return steps.Call(steps.Member(inner.holder, "pop"), [inner.key])
        if operator == "-" and isinstance(inner, int):
            return -inner
        return steps.Not(inner) if operator == "!" else steps.Derived([inner])

    def _binary_expression(self, node: Node) -> Step:
        operator, left = self.text(node.child_by_field_name("operator")), self.field(node, "left")
        if operator in ("&&", "||", "??"):
            return (steps.And if operator == "&&" else steps.Or)(left, self.branch(node, "right"))
        right = self.field(node, "right")
        if operator in ("===", "==", "!==", "!="):
            test = steps.Equals(left, right, *node.byte_range)
            return steps.Not(test) if operator.startswith("!") else test
        is_text = operator == "+" and any(isinstance(each, str | steps.Joined) for each in (left, right))
        return (steps.Joined if is_text else steps.Derived)([left, right])

    def _call_expression(self, node: Node) -> Step:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor") or node
        listed = node.child_by_field_name("arguments")
        written = [each for each in listed.named_children if each.type != "comment"] if listed else []
        arguments = [self.step(each) for each in written]
        name = self.text(callee) if callee.end_byte - callee.start_byte < 60 else ""
        if name == "require" and written and isinstance(arguments[0], str) and self.is_sure_to_run:
            self.code.imports.append(Import(arguments[0], *written[0].byte_range, "require", self.in_try))
        if name == "JSON.parse" and written and self._is_input(self.text(written[0])):
            return [arguments, steps.FromJson(steps.Stdin())]
        if (known := _library_call(name, arguments, node)) is not None:
            return known
        module = self.imported.get(name.partition(".")[0], "")
        if module.startswith(".") or module.endswith("child_process") or "child_process" in name:
            program = re.match(r"""\W*([\w-]*)""", self.text(written[0]) if written else "")
            is_own = module.startswith(".")
            may_print = is_own or "inherit" in self.text(node)
            return steps.Foreign(program[1] if program and not is_own else "", arguments, may_print, is_own)
        target = self.step(callee)
        if isinstance(target, steps.Member) and (later := _callback(target, arguments)) is not None:
            return later
        keywords = {"*": Unknown.ANY} if any(each.type == "spread_element" for each in written) else {}
        return steps.Call(target, arguments, keywords, *(written[0] if written else node).byte_range)

    _new_expression = _call_expression

    def _is_input(self, text: str) -> bool:
        """Whether what `JSON.parse` is given is stdin. Promises and streams hide that from the steps."""
        name = re.match(r"[\w$]*", text.removeprefix("await "))
        filled = rf"\b{re.escape(name[0] if name else '')}\b(: \w+)? = [^;\n]{{0,80}}([sS]tdin|readFileSync\(0)"
        is_only_one = self.code.text.count("JSON.parse") == 1 and "readFile" not in text
        return self.code.reads_stdin and bool(
            is_only_one or re.search(_READS_INPUT, text) or re.search(filled, self.code.text)
        )


def _library_call(name: str, arguments: list[Step], node: Node) -> Step:
    """None for a function that has no bearing on the hook's input or answer."""
    first = arguments[0] if arguments else Special.UNDEFINED
    if name in ("process.exit", "Deno.exit"):
        return steps.Quit(first, *node.byte_range)
    if name in _STREAMS:
        is_one = len(arguments) == 1 or name.endswith("write")
        text = first if is_one else steps.Joined([part for each in arguments for part in (each, " ")])
        written = steps.Write(text, _STREAMS[name], node.start_byte, node.end_byte - 1)
        return [written, *(steps.Call(each, []) for each in arguments[1:] if isinstance(each, Function))]
    if name.endswith(("writeSync", "writeFileSync")) and first in (1, 2) and arguments[1:]:
        return steps.Write(arguments[1], Special(first), *node.byte_range)
    if name.rstrip("0123456789").endswith("readFileSync") and first in (0, "/dev/stdin"):
        return steps.ReadInput(*node.byte_range)
    if name in ("Bun.stdin.text", "Bun.stdin.json"):
        return steps.FromJson(steps.Stdin()) if name.endswith("json") else steps.Stdin()
    if name == "Set" and isinstance(first, steps.NewList):
        return first
    return {"JSON.stringify": steps.ToJson(first), "JSON.parse": steps.FromJson(first)}.get(name)


def _callback(method: steps.Member, arguments: list[Step]) -> Step:
    """The calls of a promise or of stdin, which run their function at a known time. None for any other."""
    if method.key == "then" and arguments:
        return steps.Call(arguments[0], [method.holder])
    if method.key == "catch" and arguments:
        return steps.Try(method.holder, [steps.Call(arguments[0], [Unknown.ANY])])
    if method.key in ("on", "once") and len(arguments) == 2 and arguments[0] in ("data", "end", "close", "error"):
        if arguments[0] == "error":
            return [steps.Try(method.holder, [steps.Call(arguments[1], [Unknown.ANY])])]
        stream = Name("(stream)")
        return [steps.Assign(stream, method.holder), steps.Call(arguments[1], [stream]), stream]
    return None
