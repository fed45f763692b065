"""Reads a hook that is written in Python. Import it only when there is one: `ast` is slow to load."""

import ast
import re
import warnings

from agentlint.claude.hooks.code import python_loading, steps
from agentlint.claude.hooks.code.parts import Code, Import
from agentlint.claude.hooks.code.python_expressions import PythonExpressionReader
from agentlint.claude.hooks.code.steps import Function, Name, Step
from agentlint.claude.hooks.code.values import HOLE, Special, Unknown

_SHIFTS_OUTPUT = r"sys\.std(out|err) *=[^=]|redirect_std|atexit|builtins\.print|\bfinally:\s+(sys\.|os\._)?exit"


def read(code: Code) -> None:
    code.reads_stdin = "stdin" in code.text
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code.text)
        reader = _PythonReader(code)
        code.steps = [reader.block(tree.body), steps.Quit(0)]
    except SyntaxError as error:
        code.is_partial = True
        code.load_faults += python_loading.certain_syntax_error(code, error)
    except (ValueError, RecursionError, MemoryError):
        code.is_partial = True
    else:
        code.is_followed = not re.search(_SHIFTS_OUTPUT, code.text)
        code.load_faults += python_loading.undefined_names(reader.used, reader.bound, reader.offsets)


class _PythonReader(PythonExpressionReader):
    def bind(self, name: str, value: Step) -> Step:
        self.bound.add(name)
        self.own_names.add(name)
        return steps.Assign(Name(name), value)

    def block(self, body: list[ast.stmt]) -> list[Step]:
        return [self.statement(node) for node in body]

    def branch(self, body: list[ast.stmt]) -> list[Step]:
        outer, self.is_sure_to_run = self.is_sure_to_run, False
        found = self.block(body)
        self.is_sure_to_run = outer
        return found

    def statement(self, node: ast.stmt) -> Step:
        match node:
            case ast.Expr(value):
                return self.value(value)
            case ast.Assign(targets, value):
                first = self.assign(targets[0], self.value(value))
                return [first, *(self.assign(each, Unknown.ANY) for each in targets[1:])]
            case ast.AnnAssign(target, _, value):
                return self.assign(target, self.value(value) if value else Unknown.ANY)
            case ast.AugAssign(target, _, value):
                return self.assign(target, steps.Joined([HOLE, self.value(target), self.value(value)]))
            case ast.If(test, body, orelse):
                return steps.If(self.value(test), self.branch(body), self.branch(orelse))
            case ast.For(target, source, body, orelse) | ast.AsyncFor(target, source, body, orelse):
                each = self.assign(target, steps.Derived([self.value(source)]))
                return [
                    steps.Loop([each, *self.branch(body)]),
                    steps.If(Unknown.ANY, self.branch(orelse)) if orelse else None,
                ]
            case ast.While(test, body, _):
                return steps.Loop([self.value(test), *self.branch(body)])
            case ast.Break() | ast.Continue():
                return steps.Break()
            case ast.Return(value):
                return steps.Return(self.value(value), *self.offsets(value)) if value else steps.Return(None)
            case ast.Raise(error):
                if isinstance(error, ast.Call) and self.dotted(error.func) == "SystemExit":
                    return self.value(error)
                message = self.value(error.args[0]) if isinstance(error, ast.Call) and error.args else ""
                return steps.Throw(message, *self.offsets(node))
            case ast.Try() | ast.TryStar():
                return self.attempt(node)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                opened = [(each.optional_vars, steps.Derived([self.value(each.context_expr)])) for each in items]
                return [*(self.assign(name, value) if name else value for name, value in opened), *self.branch(body)]
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                return self.bind(name, self.function(node.args, node.body))
            case ast.ClassDef():
                return self.own_class(node)
            case ast.Import() | ast.ImportFrom():
                self.note_import(node)
            case ast.Global(names) | ast.Nonlocal(names):
                self.own_names.update(f"-{name}" for name in names)
            case ast.Delete([ast.Subscript(holder, key)]):
                return steps.FunctionCall(steps.Member(self.value(holder), "pop"), [self.value(key)])
            case ast.Match(subject, cases):
                chain: Step = None
                for case in reversed(cases):
                    chain = steps.If(steps.Derived([self.value(subject)]), self.branch(case.body), chain)
                return chain
        return None

    def assign(self, target: ast.expr, value: Step) -> Step:
        match target:
            case ast.Name(name):
                return self.bind(name, value)
            case ast.Subscript(holder, key):
                return steps.Assign(steps.Member(self.value(holder), self.value(key)), value)
            case ast.Attribute(holder, name):
                return steps.Assign(steps.Member(self.value(holder), name), value)
            case ast.Tuple(parts) | ast.List(parts):
                whole = Name("(unpacked)")
                return [
                    steps.Assign(whole, value),
                    *(self.assign(part, steps.Member(whole, at)) for at, part in enumerate(parts)),
                ]
            case ast.Starred(inner):
                return self.assign(inner, Unknown.ANY)
        return value

    def attempt(self, node: ast.Try | ast.TryStar) -> Step:
        outer, self.in_try = self.in_try, True
        body = self.block(node.body)
        self.in_try = outer
        caught = [ast.unparse(each.type) if each.type else "BaseException" for each in node.handlers]
        # A handler that raises again lets the exit through.
        raises = any(isinstance(step, ast.Raise) for each in node.handlers for step in ast.walk(each))
        catches_exit = "BaseException" in caught and "SystemExit" not in "".join(caught) and not raises
        handlers = [[self.bind(each.name or "", Unknown.ANY), *self.branch(each.body)] for each in node.handlers]
        return steps.Try([*body, *self.branch(node.orelse)], handlers, self.block(node.finalbody), catches_exit)

    def function(self, signature: ast.arguments, body: list[ast.stmt] | ast.expr) -> Function:
        positional = [*signature.posonlyargs, *signature.args]
        defaults = [*[None] * (len(positional) - len(signature.defaults)), *signature.defaults, *signature.kw_defaults]
        named = zip([*positional, *signature.kwonlyargs], defaults, strict=True)
        parameters = [(each.arg, self.value(default) if default else Unknown.ANY) for each, default in named]
        outer, self.own_names = self.own_names, {each.arg for each in (signature.vararg, signature.kwarg) if each}
        self.bound.update(self.own_names, (name for name, _ in parameters))
        inside = self.branch(body) if isinstance(body, list) else steps.Return(self.value(body))
        own, self.own_names = {name for name in self.own_names if f"-{name}" not in self.own_names}, outer
        return Function([each for each in parameters if each[0] not in ("self", "cls")], inside, own)

    def own_class(self, node: ast.ClassDef) -> Step:
        """The members of all the script's classes share one set of names, each with a dot before it."""
        members = [
            steps.Assign(Name(f".{each.name}"), self.function(each.args, each.body))
            for each in node.body
            if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)
        ]
        start = [each.value for each in members if each.target == Name(".__init__")]
        body = [*(steps.FunctionCall(each, [], {"*": Unknown.ANY}) for each in start), steps.Return(Special.OWN_OBJECT)]
        return [*members, self.bind(node.name, Function([], body, set()))]

    def note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        holder = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            self.bound.add(name)
            module = alias.name if alias.asname else name
            self.imported[name] = f"{holder}.{alias.name}" if holder else module
            if self.is_sure_to_run:
                members = (alias.name,) if holder and alias.name != "*" else ()
                self.code.imports.append(
                    Import(holder or alias.name, *self.offsets(node), "import", self.in_try, members)
                )
