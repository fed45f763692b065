"""Reads a hook that is written in Python. Import it only when there is one: `ast` is slow to load."""

import ast
import re
import sys
import warnings
from itertools import accumulate

from agentlint.claude.hooks.code import python_loading, steps
from agentlint.claude.hooks.code.parts import Code, Import, Variable
from agentlint.claude.hooks.code.steps import Function, Name, Step
from agentlint.claude.hooks.code.values import HOLE, Special, Unknown

_EXITS = ("sys.exit", "exit", "quit", "os._exit", "SystemExit")
_VALUES = {
    "sys.stdout": Special.STDOUT,
    "sys.stderr": Special.STDERR,
    "sys.stdin": steps.Stdin(),
    "sys.argv": Unknown.FROM_MODE,
    "__name__": "__main__",
    "self": Special.OWN_OBJECT,
    "cls": Special.OWN_OBJECT,
}
_SHIFTS_OUTPUT = r"sys\.std(out|err) *=[^=]|redirect_std|atexit|builtins\.print|\bfinally:\s+(sys\.|os\._)?exit"


def read(code: Code) -> None:
    code.reads_stdin = "stdin" in code.text
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code.text)
        reader = _Reader(code)
        code.steps = [reader.block(tree.body), steps.Quit(0)]
    except SyntaxError as error:
        code.is_partial = True
        code.load_faults += python_loading.certain_syntax_error(code, error)
    except (ValueError, RecursionError, MemoryError):
        code.is_partial = True
    else:
        code.is_followed = not re.search(_SHIFTS_OUTPUT, code.text)
        code.load_faults += python_loading.undefined_names(reader.used, reader.bound, reader.offsets)


class _Reader:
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
                return steps.Call(steps.Member(self.value(holder), "pop"), [self.value(key)])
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
        body = [*(steps.Call(each, [], {"*": Unknown.ANY}) for each in start), steps.Return(Special.OWN_OBJECT)]
        return [*members, self.bind(node.name, Function([], body, set()))]

    def note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        holder = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            self.bound.add(name)
            self.imported[name] = f"{holder}.{alias.name}" if holder else alias.name if alias.asname else name
            if self.is_sure_to_run:
                self.code.imports.append(Import(holder or alias.name, *self.offsets(node), "import", self.in_try))

    def value(self, node: ast.expr) -> Step:
        match node:
            case ast.Constant(value):
                return value if value is None or isinstance(value, str | int | float) else Unknown.ANY
            case ast.Name(name):
                return _VALUES.get(self.dotted(node), Name(name))
            case ast.Attribute(holder, name):
                known = _VALUES.get(self.dotted(node))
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
                    same = steps.Call(steps.Member(other, "includes"), [one], {}, *self.offsets(node))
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
        return steps.Setting(key.value)

    def call(self, node: ast.Call) -> Step:
        name, place = self.dotted(node.func), self.offsets(node)
        if name in ("os.getenv", "os.environ.get") and node.args:
            setting = self.setting(node.args[0], is_optional=True)
            return steps.Or(setting, self.value(node.args[1])) if node.args[1:] else setting
        arguments = [self.value(each) for each in node.args]
        keywords = {each.arg or "*": self.value(each.value) if each.arg else Unknown.ANY for each in node.keywords}
        if any(isinstance(each, ast.Starred) for each in node.args):
            keywords["*"] = Unknown.ANY
        if (known := _library_call(name, arguments, keywords, place)) is not None:
            return known
        root = name.partition(".")[0]
        is_imported = root in self.imported.values() or name in self.imported.values()
        if is_imported and root not in sys.stdlib_module_names and root not in _QUIET_PACKAGES:
            return steps.Foreign(root, [*arguments, *keywords.values()], may_exit=True)
        if isinstance(node.func, ast.Attribute) and node.args:
            place = self.offsets(node.args[0])
        return steps.Call(self.value(node.func), arguments, keywords, *place)


_QUIET_PACKAGES = ("yaml", "dotenv", "requests")


def _holds_text(node: ast.expr) -> bool:
    while isinstance(node, ast.BinOp):
        if _is_text(node.right):
            return True
        node = node.left
    return _is_text(node)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _library_call(name: str, arguments: list[Step], keywords: dict[str, Step], place: tuple[int, int]) -> Step:
    """None for a function that has no bearing on the hook's input or answer."""
    first = arguments[0] if arguments else None
    if name in _EXITS:
        return steps.Quit(first, *place)
    if name == "print":
        text = first if len(arguments) == 1 else steps.Joined([part for each in arguments for part in (each, " ")])
        return steps.Write(text, keywords.get("file", Special.STDOUT), *place)
    if name in ("sys.stdout.write", "sys.stderr.write", "sys.stdout.buffer.write", "sys.stderr.buffer.write"):
        return steps.Write(first, _VALUES[name[:10]], *place)
    if name == "json.dump":
        return steps.Write(steps.ToJson(first), arguments[1] if arguments[1:] else keywords.get("fp"), *place)
    if name == "json.dumps":
        return steps.ToJson(first)
    if name in ("sys.stdin.read", "sys.stdin.buffer.read") and not arguments:
        return steps.ReadInput(*place)
    if name in ("json.load", "json.loads"):
        return steps.FromJson(steps.ReadInput(*place) if isinstance(first, steps.Stdin) else first)
    if name == "dict" and not arguments and "*" not in keywords:
        return steps.NewObject(list(keywords.items()))
    if name in ("str", "asyncio.run", "frozenset") and len(arguments) == 1:
        return steps.Joined([first]) if name == "str" else [first]
    if name.endswith((".isatty", ".parse_args", ".parse_known_args")):
        return Unknown.FROM_MODE
    if name.startswith(("subprocess.", "os.exec")) or name in ("os.system", "os.popen"):
        is_captured = name.endswith(("check_output", "popen")) or not {"capture_output", "stdout"}.isdisjoint(keywords)
        program = first.items[0] if isinstance(first, steps.NewList) and first.items else first
        called = program.partition(" ")[0] if isinstance(program, str) else ""
        return steps.Foreign(called, [*arguments, *keywords.values()], not is_captured, name.startswith("os.exec"))
    return None
