"""Which file a command line runs, and whether that file is there."""

import re
from collections.abc import Sequence

from agentlint import paths
from agentlint.claude import facts
from agentlint.finding import code
from agentlint.keeping import kept
from agentlint.project.files import FILE
from agentlint.project.scope import Scope

EXIT_2_IF_MISSING = ("python", "sh", "dash", "perl", "uv")
"""The interpreters that exit with 2 when their script is not there."""


def program(word: str) -> str:
    """A program's name without its folder, its Windows ending and Python's version."""
    name = paths.name(word.replace("\\", "/")).removesuffix(".exe").removesuffix(".cmd")
    return "python" if name.rstrip("0123456789.") == "python" else name


def is_interpreter(word: str) -> bool:
    return program(word) in facts.load("hooks")["interpreters"]


def is_launcher(word: str) -> bool:
    """Whether it is a well-known program that starts others."""
    known = facts.load("mcp")
    return is_interpreter(word) or program(word) in (*known["runners"], *known["launchers"])


def is_script(word: str) -> bool:
    return word.rpartition(".")[2] in facts.load("hooks")["extensions"] and "." in word


def script_at(words: Sequence[str]) -> int | None:
    """The position of the file that is run: the program where it is a path, or else an interpreter's script."""
    if not words:
        return None
    has_interpreter = is_interpreter(words[0])
    if not has_interpreter and program(words[0]) not in facts.load("mcp")["runners"]:
        return 0 if "/" in words[0] else None
    for index, word in enumerate(words[1:], 1):
        if word.partition("=")[0] in facts.load("mcp")["redirecting"]:
            return None
        if not word.startswith("-"):
            if word != "run" and not (is_interpreter(word) and "/" not in word):
                return index if has_interpreter and is_script(word) and not re.match(r"\w+:", word) else None
            has_interpreter = True
    return None


def is_missing(scope: Scope, path: str) -> bool:
    """Whether nothing is at a path of the repository, and no build or install is likely to put it there."""
    real = scope.files.real(path)
    if not paths.is_within(path, scope.root) or scope.files.kind(path) or not scope.may_read(real):
        return False
    is_built = not set(paths.relative(path, scope.root).split("/")[:-1]).isdisjoint(facts.load("mcp")["built"])
    return not (is_built or is_in_submodule(scope, real) or scope.workspace.is_ignored(path))


def is_in_submodule(scope: Scope, path: str) -> bool:
    """Whether a path lies in a git submodule, which may not have been checked out."""
    return any(paths.is_within(path, folder) for folder in _submodules(scope))


@kept
def _submodules(scope: Scope) -> list[str]:
    modules = scope.read(f"{scope.boundary}/.gitmodules")
    folders = re.findall(r'(?im)^[ \t]*path[ \t]*=[ \t]*("[^"\n]*"|[^#;\n]+)', modules.text) if modules else []
    return [paths.join(scope.boundary, folder.strip().strip('"')) for folder in folders]


def remedy(scope: Scope, missing: str) -> str:
    meant = scope.files.meant_name(missing)
    return f"did you mean {code(meant)}?" if meant else "correct the path, or restore the file"


def lacks_run_bit(scope: Scope, path: str) -> bool:
    real = scope.files.real(path)
    return scope.may_read(real) and scope.files.entry(real) == FILE and not scope.files.is_executable(real)
