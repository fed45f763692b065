"""Reads the expressions of Python."""

import ast
import re
import sys
from itertools import accumulate

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.parts import Code, Variable
from agentlint.claude.hooks.code.python_library import QUIET_PACKAGES, VALUES, library_call
from agentlint.claude.hooks.code.steps import Function, Name, Step
from agentlint.claude.hooks.code.values import Unknown


class PythonExpressionReader:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", code.text)
        self.starts = [0, *accumulate(map(len, self.lines))]
        self.imported: dict[str, str] = {}
        """The dotted name that each imported name stands for."""
        self.bound: set[str] = set()
        self.used: dict[str, ast.Name] = {}
        self.own_names: set[str] = set()
        self.is_sure_to_run = True
        self.in_try = False

    def offsets(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        """`ast` counts columns in UTF-8 bytes."""

        def offset(number: int, column: int) -> int:
            line = self.lines[number - 1]
            return self.starts[number - 1] + (column if line.isascii() else len(line.encode()[:column].decode()))

        return offset(node.lineno, node.col_offset), offset(node.end_lineno or 1, node.end_col_offset or 0)

    def dotted(self, node: ast.AST) -> str:
        """`sys.stdin.read` for such an expression, whatever name it was imported under."""
        if isinstance(node, ast.Attribute):
            holder = self.dotted(node.value)
            return holder and f"{holder}.{node.attr}"
        if isinstance(node, ast.Name):
            self.used.setdefault(node.id, node)
            return self.imported.get(node.id, node.id)
        return ""

    def assign(self, target: ast.expr, value: Step) -> Step:
        raise NotImplementedError

    def function(self, signature: ast.arguments, body: list[ast.stmt] | ast.expr) -> Function:
        raise NotImplementedError

    def value(self, node: ast.expr) -> Step:
        match node:
            case ast.Constant(value):
                return value if value is None or isinstance(value, str | int | float) else Unknown.ANY
            case ast.Name(name):
                return VALUES.get(self.dotted(node), Name(name))
            case ast.Attribute(holder, name):
                known = VALUES.get(self.dotted(node))
                return steps.Member(self.value(holder), name) if known is None else known
            case ast.Call():
                return self.call(node)
            case ast.Subscript(holder, key):
                if self.dotted(holder) == "os.environ":
                    return self.setting(key, is_optional=False)
                return steps.Member(self.value(holder), self.value(key), *self.offsets(key))
            case ast.JoinedStr(parts):
                return steps.Joined([self.value(part) for part in parts])
            case ast.FormattedValue(inner) | ast.Await(inner):
                return self.value(inner)
            case ast.BinOp(left, ast.Add() | ast.Mod(), right):
                return steps.Joined([self.value(left), self.value(right)]) if _holds_text(node) else self.derived(node)
            case ast.Dict(keys, held):
                return steps.NewObject(
                    [(key and self.value(key), self.value(each)) for key, each in zip(keys, held, strict=True)]
                )
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return steps.NewList([self.value(item) for item in items])
            case ast.IfExp(test, body, orelse):
                return steps.If(self.value(test), self.value(body), self.value(orelse))
            case ast.UnaryOp(ast.Not(), inner):
                return steps.Not(self.value(inner))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return -number
            case ast.BoolOp(operator, [first, *others]):
                whole = self.value(first)
                for each in others:
                    whole = (steps.And if isinstance(operator, ast.And) else steps.Or)(whole, self.value(each))
                return whole
            case ast.Compare(
                left, [ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot() | ast.In() | ast.NotIn() as how], [right]
            ):
                one, other = self.value(left), self.value(right)
                same: Step = steps.Equals(one, other, *self.offsets(node))
                if isinstance(how, ast.In | ast.NotIn):
                    same = steps.FunctionCall(steps.Member(other, "includes"), [one], {}, *self.offsets(node))
                return steps.Not(same) if isinstance(how, ast.NotEq | ast.IsNot | ast.NotIn) else same
            case ast.NamedExpr(target, inner):
                return self.assign(target, self.value(inner))
            case ast.Lambda(signature, body):
                return self.function(signature, body)
            case (
                ast.ListComp(item, loops)
                | ast.GeneratorExp(item, loops)
                | ast.SetComp(item, loops)
                | ast.DictComp(_, item, loops)
            ):
                sources = [self.assign(each.target, steps.Derived([self.value(each.iter)])) for each in loops]
                tests = [self.value(test) for each in loops for test in each.ifs]
                return steps.Derived([*sources, *tests, self.value(item)])
        return self.derived(node)

    def derived(self, node: ast.expr) -> Step:
        return steps.Derived([self.value(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)])

    def setting(self, key: ast.expr, *, is_optional: bool) -> Step:
        if not (isinstance(key, ast.Constant) and isinstance(key.value, str)):
            return Unknown.ANY
        self.code.variables.append(Variable(key.value, *self.offsets(key), is_optional))
        return steps.EnvVariable(key.value)

    def call(self, node: ast.Call) -> Step:
        name, place = self.dotted(node.func), self.offsets(node)
        if name in ("os.getenv", "os.environ.get") and node.args:
            setting = self.setting(node.args[0], is_optional=True)
            return steps.Or(setting, self.value(node.args[1])) if node.args[1:] else setting
        arguments = [self.value(each) for each in node.args]
        keywords = {each.arg or "*": self.value(each.value) if each.arg else Unknown.ANY for each in node.keywords}
        if any(isinstance(each, ast.Starred) for each in node.args):
            keywords["*"] = Unknown.ANY
        if (known := library_call(name, arguments, keywords, place)) is not None:
            return known
        if "logging" in self.code.text and "stdout" in self.code.text:
            from agentlint.claude.hooks.code.python_logging import logging_call

            if logged := logging_call(name, arguments, keywords, place, self.code.text):
                return logged
        root = name.partition(".")[0]
        is_imported = root in self.imported.values() or name in self.imported.values()
        if is_imported and root not in sys.stdlib_module_names and root not in QUIET_PACKAGES:
            return steps.Foreign(root, [*arguments, *keywords.values()], may_exit=True)
        if isinstance(node.func, ast.Attribute) and node.args:
            place = self.offsets(node.args[0])
        return steps.FunctionCall(self.value(node.func), arguments, keywords, *place)


def _holds_text(node: ast.expr) -> bool:
    while isinstance(node, ast.BinOp):
        if _is_text(node.right):
            return True
        node = node.left
    return _is_text(node)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))
