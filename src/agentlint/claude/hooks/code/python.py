"""Reads a hook that is written in Python. Import it only when there is one: `ast` is slow to load."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import Any

from agentlint.claude.hooks.code.parts import Block, Code, Exit, Field, Print, Variable

_EXITS = ("sys.exit", "exit", "quit", "os._exit", "SystemExit")
_ENVIRONMENT = ("os.environ", "environ")


def read(code: Code) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # It may be for a newer Python.
        code.is_partial = True
    else:
        _Reader(code, tree).read()


def _dotted(node: ast.AST) -> str:
    """`sys.stdin.read` for such an expression, to three names."""
    names: list[str] = []
    while isinstance(node, ast.Attribute) and len(names) < 3:
        names.insert(0, node.attr)
        node = node.value
    return ".".join([node.id, *names]) if isinstance(node, ast.Name) else ""


def _string(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    """The top of an expression. One large value may be used many times."""
    return islice(ast.walk(node), 100)


def _words(*nodes: ast.AST) -> str:
    return " ".join(text for node in nodes for part in _parts(node) if (text := _string(part)))


def _look_up(node: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """The map and the key of `map[key]` or `map.get(key)`."""
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        return node.value, node.slice
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "get" and node.args:
        return node.func.value, node.args[0]
    return None


def _walk(tree: ast.Module) -> Iterator[tuple[ast.AST, Block, bool]]:
    """Each node in source order, with its block and whether it is in an exception handler."""
    stack: list[tuple[ast.AST, Block, bool]] = [(tree, (), False)]
    while stack:
        node, block, on_error = stack.pop()
        yield node, block, on_error
        on_error = on_error or isinstance(node, ast.ExceptHandler)
        for name in reversed(node._fields):
            value = getattr(node, name, None)
            if isinstance(value, ast.AST):
                stack.append((value, block, on_error))
            elif isinstance(value, list) and value:
                inner = (*block, value[0].lineno) if isinstance(value[0], ast.stmt) and node is not tree else block
                stack += ((child, inner, on_error) for child in reversed(value) if isinstance(child, ast.AST))


class _Reader:
    def __init__(self, code: Code, tree: ast.Module) -> None:
        self.code = code
        self.nodes = list(_walk(tree))
        self.lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", code.text)
        self.starts = [0, *accumulate(map(len, self.lines))]
        self.values = self._values()
        self.reads: set[Block] = set()
        self.main = ""

    def _values(self) -> dict[str, ast.expr]:
        """The variables that have one value throughout, apart from an empty default."""
        values, bindings = {}, Counter[str]()
        for node, _, _ in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                bindings[node.id] += 1
            elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
                while isinstance(node, ast.Subscript):
                    node = node.value
                bindings[_dotted(node)] += 1
            elif isinstance(node, ast.Attribute) and node.attr in ("update", "setdefault"):
                bindings[_dotted(node.value)] += 1
            elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                name = _dotted(node.targets[0] if isinstance(node, ast.Assign) else node.target)
                if isinstance(node.value, ast.Dict) and not node.value.keys:
                    bindings[name] -= 1
                else:
                    values[name] = node.value
        return {name: value for name, value in values.items() if bindings[name] == 1}

    def _resolve(self, node: ast.expr) -> ast.expr:
        node = self.values.get(node.id, node) if isinstance(node, ast.Name) else node
        return node.values[0] if isinstance(node, ast.BoolOp) else node

    def _offsets(self, node: ast.expr) -> tuple[int, int]:
        """`ast` counts columns in UTF-8 bytes."""

        def offset(number: int, column: int) -> int:
            line = self.lines[number - 1]
            return self.starts[number - 1] + (column if line.isascii() else len(line.encode()[:column].decode()))

        return offset(node.lineno, node.col_offset), offset(node.end_lineno or 1, node.end_col_offset or 0)

    def read(self) -> None:
        self.code.reads_stdin = "stdin" in self.code.text
        for node, block, on_error in self.nodes:
            if pair := _look_up(node):
                self._look_up(*pair, is_optional=isinstance(node, ast.Call))
            elif isinstance(node, ast.Call):
                self._call(node, block, on_error)
        if self.main:
            self._returns(self.main)

    def _look_up(self, holder: ast.expr, key: ast.expr, *, is_optional: bool) -> None:
        name = _string(key)
        if name and _dotted(holder) in _ENVIRONMENT:
            self.code.variables.append(Variable(name, *self._offsets(key), is_optional))
        elif name and self._is_input(holder):
            self.code.fields.append(Field(name, *self._offsets(key)))
        elif name and (above := _look_up(self._resolve(holder))) and self._is_input(above[0]):
            self.code.fields.append(Field(f"{_string(above[1])}.{name}", *self._offsets(key)))

    def _is_input(self, node: ast.expr) -> bool:
        node = self._resolve(node)
        if not (isinstance(node, ast.Call) and _dotted(node.func) in ("json.load", "json.loads") and node.args):
            return False
        return any(_dotted(part) == "sys.stdin" for part in _parts(self._resolve(node.args[0])))

    def _call(self, node: ast.Call, block: Block, on_error: bool) -> None:
        name, first = _dotted(node.func), node.args[0] if node.args else None
        if name in _EXITS:
            self._exit(node, block, on_error)
        elif first and name in ("os.getenv", "getenv") and (variable := _string(first)):
            self.code.variables.append(Variable(variable, *self._offsets(first), True))
        elif (name, first and _dotted(first)) in (("sys.stdin.read", None), ("json.load", "sys.stdin")):
            if any(block[:length] in self.reads for length in range(len(block) + 1)) and not on_error:
                self.code.second_read = self._offsets(node)
            self.reads.add(block)
        elif first and name in ("print", "json.dump", "sys.stdout.write", "sys.stderr.write"):
            streams = [each.value for each in node.keywords if each.arg in ("file", "fp")]
            streams += node.args[1:2] if name == "json.dump" else []
            stream = _dotted(streams[0]) if streams else name.removesuffix(".write").replace("print", "sys.stdout")
            if stream in ("sys.stdout", "sys.stderr"):
                data = self._data(first if name == "json.dump" else self._dumped(first))
                text = "" if name == "json.dump" or self._dumped(first) else _words(*map(self._resolve, node.args))
                self.code.prints.append(Print(text, *self._offsets(node), block, stream == "sys.stderr", data))

    def _exit(self, node: ast.Call, block: Block, on_error: bool) -> None:
        value = self._resolve(node.args[0]) if node.args else ast.Constant(0)
        status, message = None, ""
        if isinstance(value, ast.JoinedStr) or _string(value) is not None:
            status, message = 1, _words(value)
        elif isinstance(value, ast.Constant) and isinstance(value.value, int):
            status = value.value
        self.code.exits.append(Exit(status, *self._offsets(node), block, message, on_error))
        if isinstance(value, ast.Call) and not self.main:
            self.main = _dotted(value.func)

    def _returns(self, name: str) -> None:
        """With `sys.exit(main())`, what `main` returns is the status."""
        function = next((node for node, _, _ in self.nodes if getattr(node, "name", None) == name), None)
        inside = set(ast.walk(function)) if isinstance(function, ast.FunctionDef) else set()
        for node, block, on_error in self.nodes if inside else ():
            value = node.value if isinstance(node, ast.Return) and node in inside else None
            if isinstance(value, ast.Constant) and type(value.value) is int:
                self.code.exits.append(Exit(value.value, *self._offsets(value), block, "", on_error))

    def _dumped(self, node: ast.expr) -> ast.expr | None:
        node = self._resolve(node)
        return node.args[0] if isinstance(node, ast.Call) and _dotted(node.func) == "json.dumps" and node.args else None

    def _data(self, node: ast.expr | None, depth: int = 3) -> dict[str, Any] | None:
        node = node and self._resolve(node)
        if not isinstance(node, ast.Dict) or not depth or not all(map(_string, node.keys)):
            return None
        pairs = zip(node.keys, node.values, strict=True)
        return {str(_string(key)): _string(value) or self._data(value, depth - 1) for key, value in pairs}
