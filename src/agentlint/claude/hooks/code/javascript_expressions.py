"""Reads the expressions of JavaScript and TypeScript."""

import re

from tree_sitter import Node

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.javascript_library import callback, library_call
from agentlint.claude.hooks.code.parts import Code, Import, Variable
from agentlint.claude.hooks.code.steps import Function, Name, Step
from agentlint.claude.hooks.code.values import HOLE, Special, Unknown

_VALUES = {"process.stdin": steps.Stdin(), "process.argv": Unknown.FROM_MODE, "process.stdin.isTTY": Unknown.FROM_MODE}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
READS_INPUT = r"(?i)stdin|readFileSync\d*\(0"
_FILLED_FROM_INPUT = r"(?<![\w$])([\w$]{1,40})(?:: \w+)? = [^;\n]{0,80}(?:[sS]tdin|readFileSync\d*\(0)"


def braced_names(text: str) -> tuple[str, ...]:
    """What `{ a, b: c, d as e }` takes from a module. Nothing where the braces hold more than such names."""
    braces = re.match(r"[\w\s,$]*\{([\w\s,:$]*)\}", text)
    return tuple(re.findall(r"(?:^|,)\s*(?!type |default\b)([\w$]+)", braces[1])) if braces else ()


class JavaScriptExpressionReader:
    """Each method whose name starts with `_` reads the grammar's node of that type."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.own_names: set[str] = set()
        self.imported: dict[str, str] = {}
        """The module that each imported name comes from."""
        self.is_sure_to_run = True
        self.in_try = False
        self._parses = code.text.count("JSON.parse")
        self._input_names = set(re.findall(_FILLED_FROM_INPUT, code.text)) if self._parses > 1 else set()

    def text(self, node: Node | None) -> str:
        return self.code.text[node.start_byte : node.end_byte] if node else ""

    def step(self, node: Node) -> Step:
        raise NotImplementedError

    def function(self, node: Node) -> Function:
        raise NotImplementedError

    def field(self, node: Node, name: str) -> Step:
        child = node.child_by_field_name(name)
        return self.step(child) if child else Special.UNDEFINED

    def branch(self, node: Node, name: str) -> Step:
        outer, self.is_sure_to_run = self.is_sure_to_run, False
        found = self.field(node, name)
        self.is_sure_to_run = outer
        return found

    def _number(self, node: Node) -> Step:
        return int(self.text(node)) if re.fullmatch(r"\d{1,9}", self.text(node)) else Unknown.ANY

    def _string(self, node: Node) -> Step:
        parts = [self.step(each) for each in node.named_children]
        return "".join(parts) if all(isinstance(part, str) for part in parts) else steps.Joined(parts)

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
            return steps.EnvVariable(self.text(key))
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

    def _update_expression(self, node: Node) -> Step:
        target = self.field(node, "argument")
        return steps.Assign(target, Unknown.ANY) if isinstance(target, Name | steps.Member) else None

    def _unary_expression(self, node: Node) -> Step:
        operator, inner = self.text(node.child_by_field_name("operator")), self.field(node, "argument")
        if operator == "delete" and isinstance(inner, steps.Member):
            return steps.FunctionCall(steps.Member(inner.holder, "pop"), [inner.key])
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
        if name == "require" and written and isinstance(arguments[0], str):
            members = braced_names(self.text(node.parent.child_by_field_name("name"))) if node.parent else ()
            is_optional = self.in_try or not self.is_sure_to_run
            self.code.imports.append(Import(arguments[0], *written[0].byte_range, "require", is_optional, members))
        if name == "JSON.parse" and written and self.is_input(self.text(written[0])):
            return [arguments, steps.FromJson(steps.Stdin())]
        target = self.step(callee)  # Reading it notes the `require` in `require("fs").readFileSync(0)`.
        if (known := library_call(name, arguments, node)) is not None:
            return known
        module = self.imported.get(name.partition(".")[0], "")
        if module.startswith(".") or module.endswith("child_process") or "child_process" in name:
            program = re.match(r"""\W*([\w-]*)""", self.text(written[0]) if written else "")
            is_own = module.startswith(".")
            may_print = is_own or "inherit" in self.text(node)
            return steps.Foreign(program[1] if program and not is_own else "", arguments, may_print, is_own)
        if isinstance(target, steps.Member) and (later := callback(target, arguments)) is not None:
            return later
        keywords = {"*": Unknown.ANY} if any(each.type == "spread_element" for each in written) else {}
        return steps.FunctionCall(target, arguments, keywords, *(written[0] if written else node).byte_range)

    def is_input(self, text: str) -> bool:
        """Whether what `JSON.parse` is given is stdin. Promises and streams hide that from the steps."""
        name = re.match(r"[\w$]*", text.removeprefix("await "))
        is_only_one = self._parses == 1 and "readFile" not in text
        is_named = name and name[0] in self._input_names
        return self.code.reads_stdin and bool(is_only_one or is_named or re.search(READS_INPUT, text))

    _template_string = _string
    _augmented_assignment_expression = _assignment_expression
    _new_expression = _call_expression
