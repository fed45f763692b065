"""The layout of docs/architecture.md."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import agentlint
from support import agent

PACKAGE = Path(agentlint.__file__).parent
LAYERS = [
    *(
        "__init__",
        "paths",
        "source",
        "credentials",
        "spelling",
        "finding",
        "facts",
        "syntax",
        "config",
        "project",
        "model",
    ),
    *("rules", "engine", "report", "lsp", "cli", "__main__"),
]
ONLY_IN = {"rich": "report", "pygls": "lsp", "lsprotocol": "lsp", "click": "cli", "jsonschema": "model"}


def imported(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("file", sorted(PACKAGE.rglob("*.py")), ids=lambda file: file.relative_to(PACKAGE).as_posix())
def test_a_module_imports_only_from_above(file):
    layer = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
    for top, *rest in imported(file):
        if top == "agentlint" and rest[0] in LAYERS:
            assert LAYERS.index(rest[0]) <= LAYERS.index(layer), rest
        assert ONLY_IN.get(top, layer) == layer, top


def test_a_clean_file_is_checked_without_the_heavy_libraries(project):
    project({"agents/finder.md": agent("tools: Read")})
    command = [sys.executable, "-X", "importtime", "-m", "agentlint", "check", "agents/finder.md"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "jsonschema" in loaded
    assert loaded.isdisjoint({"rich", "pygls", "tree_sitter", "regress", "pathspec", "multiprocessing"})
