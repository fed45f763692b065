"""The other local files that a compiler takes in with a program's main file, in Go and Rust."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.capabilities.programs.bare import Bare, ending
from agentlint.project.scope import Scope


def sources_of(path: str, code: Bare, scope: Scope) -> list[str]:
    """Nothing for any other file."""
    if ending(path) == "go" and re.search(r"\bfunc main\(", code.text):
        return list(_go_packages(paths.parent(path), scope))
    if ending(path) == "rs" and re.search(r"\bfn main\(", code.text):
        crate = _folder_with("Cargo.toml", paths.parent(path), scope)
        return [each for each in scope.below(f"{crate}/src") if ending(each) == "rs"] if crate else []
    return []


def _go_packages(start: str, scope: Scope) -> Iterator[str]:
    """The files of the package in a folder, and of those in its module that it imports, to any depth."""
    root = _folder_with("go.mod", start, scope)
    manifest = scope.read(f"{root}/go.mod") if root else None
    module = re.search(r"(?m)^module +(\S+)", manifest.text) if manifest else None
    folders, seen = [start], {start}
    for folder in folders:
        names = sorted(scope.files.entries(folder)) if scope.may_read(scope.files.real(folder)) else []
        for path in (f"{folder}/{name}" for name in names if name.endswith(".go") and not name.endswith("_test.go")):
            yield path
            if root and module and (source := scope.read(path)):
                imported = re.findall(rf'"{re.escape(module[1])}((?:/[\w.-]+)*)"', source.text)
                fresh = sorted({paths.join(root, each.lstrip("/")) for each in imported} - seen)
                seen.update(fresh)
                folders += fresh


def _folder_with(name: str, folder: str, scope: Scope) -> str | None:
    """The nearest folder, from this one up, that holds a file of that name."""
    while scope.may_read(folder) and "/" in folder:
        if name in scope.files.entries(folder):
            return folder
        folder = paths.parent(folder)
    return None
