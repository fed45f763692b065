"""What a task runner does for some words on its command line. The rest of its file is no part of that."""

import json
import re
import tomllib
from collections.abc import Callable

from agentlint.capabilities.programs.bare import Bare, bare

ANY_TASK = "*"
_NAME = r"[\w-]+"
# A name that is put together, or another file, may lead to any recipe.
_OPEN_ENDED = r"(?m)\w[-_](?:[$%,]|\{\{)|^-?(?:include|import)\b"


def _of_package(data: bytes, words: list[str]) -> Bare:
    """The scripts of those names, with those that run before and after them. `.` is the package itself."""
    package = json.loads(data)
    scripts = package.get("scripts", {})
    if "install" in words or "ci" in words:
        words = [*words, "install", "prepare"]
    lines = [scripts[key] for word in words for key in (f"pre{word}", word, f"post{word}") if key in scripts]
    if ANY_TASK in words or re.search(r"\b(?:run-[sp]|npm-run-all)\b|\bnpm:", "\n".join(lines)):
        lines = list(scripts.values())
    if "." in words:
        lines += (json.dumps(package[key]) for key in ("main", "bin") if key in package)
    return bare("", "\n".join(lines).encode(errors="replace"), "shell")


def _of_pyproject(data: bytes, words: list[str]) -> Bare:
    project = tomllib.loads(data.decode())
    tables = (project.get("project", {}), project.get("tool", {}).get("poetry", {}))
    entries = [table["scripts"][word] for table in tables for word in words if word in table.get("scripts", ())]
    return Bare("\n".join(f"import {entry}" for entry in entries), "python")


def _of_recipes(data: bytes, words: list[str]) -> Bare:
    """A Makefile or a justfile, less the plain recipes to which nothing leads. The first is the default."""
    whole = bare("mk", data).text
    blocks = re.split(r"(?m)^(?<!\\\n)(?=\S)", whole)
    headers = (re.match(r"@?\w[\w-]*+(?: [^:=\n]*+)?:(?![:=])", block) for block in blocks)
    recipes = {index: header[0] for index, header in enumerate(headers) if header}
    by_name: dict[str, list[int]] = {}
    for index, header in recipes.items():
        for name in re.findall(_NAME, header):
            by_name.setdefault(name, []).append(index)
    used = [index for index, block in enumerate(blocks) if index not in recipes and not block.startswith(".PHONY:")]
    used += list(recipes)[:1]
    used += (index for word in words for index in by_name.pop(word, ()))
    for index in used:
        used += [other for name in re.findall(_NAME, blocks[index]) for other in by_name.pop(name, ())]
    text = "".join(blocks[index] for index in sorted(set(used)))
    return Bare(whole if ANY_TASK in words or re.search(_OPEN_ENDED, text) else text, "other")


def _of_crate(_: bytes, words: list[str]) -> Bare:
    return Bare("src/main.rs" if "run" in words else "", "other")


def _whole(data: bytes, _: list[str]) -> Bare:
    return bare("yml", data)._replace(language="other")


_READERS: dict[str, tuple[str, Callable[[bytes, list[str]], Bare]]] = {
    "package.json": ("npm pnpm yarn bun", _of_package),
    "pyproject.toml": ("uv uvx poetry pdm", _of_pyproject),
    "Cargo.toml": ("cargo", _of_crate),
    "Taskfile.yml": ("task", _whole),
    **dict.fromkeys(("Makefile", "makefile", "GNUmakefile"), ("make", _of_recipes)),
    **dict.fromkeys(("justfile", "Justfile"), ("just", _of_recipes)),
}


def files_of(runner: str) -> list[str]:
    """The names of the files in which a runner looks its tasks up."""
    return [name for name, (runners, _) in _READERS.items() if runner in runners.split()]


def task_code(file_name: str, data: bytes, words: list[str]) -> Bare:
    try:
        return _READERS[file_name][1](data, words)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):  # The runner refuses it too.
        return Bare("", "")
