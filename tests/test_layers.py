"""The layout of docs/architecture.md."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import agentlint
from support import agent

PACKAGE = Path(agentlint.__file__).parent
HOSTS = ["claude", "codex", "enact", "opencode", "copilot", "gemini"]
LAYERS = [
    *("__init__", "shipped", "keeping", "paths", "source", "credentials", "spelling", "finding"),
    *("syntax", "schemas", "config", "project", "capabilities", "output", "rules", "agent_files"),
    *HOSTS,
    *("hosts", "engine", "report", "lsp", "cli", "__main__"),
]
ONLY_IN = {
    "rich": ("output", "report"),
    "pygls": ("lsp",),
    "lsprotocol": ("lsp",),
    "click": ("cli",),
    "jsonschema": ("schemas",),
    "fastjsonschema": ("schemas",),
}
MODULES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in sorted(PACKAGE.rglob("*.py"))
}


def statements(node):
    """Every node that can run, in functions too. A part may name its container in an annotation."""
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from statements(child)


def imported(module, walk=statements):
    for node in walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def layer(module):
    return f"{module}.__init__".split(".")[1]


def test_a_module_imports_only_from_above():
    upward = [
        (module, target)
        for module in MODULES
        for target in imported(module)
        if target in MODULES and LAYERS.index(layer(target)) > LAYERS.index(layer(module))
    ]
    assert upward == []


def test_only_the_list_of_hosts_and_the_commands_import_a_host():
    neutral = [module for module in MODULES if layer(module) not in (*HOSTS, "hosts", "cli")]
    reached = [(module, target) for module in neutral for target in imported(module, ast.walk) if target in MODULES]
    assert [pair for pair in reached if layer(pair[1]) in HOSTS] == []


def test_there_is_no_circle_of_imports():
    graph = {module: {target for target in imported(module) if target in MODULES} - {module} for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_each_library_stays_in_its_layer():
    uses = [(module, target.partition(".")[0]) for module in MODULES for target in imported(module, ast.walk)]
    assert [(module, top) for module, top in uses if layer(module) not in ONLY_IN.get(top, LAYERS)] == []


def test_only_the_merged_settings_gather_a_scopes_settings_files():
    gatherers = [
        module for module, file in MODULES.items() if ".of(kinds.SETTINGS)" in file.read_text(encoding="utf-8")
    ]
    assert gatherers == ["agentlint.claude.settings.merged"]


def test_a_clean_file_is_checked_without_the_heavy_libraries(project):
    project({"agents/finder.md": agent("tools: Read")})
    command = [sys.executable, "-X", "importtime", "-m", "agentlint", "check", "agents/finder.md"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "ruamel" in loaded
    assert loaded.isdisjoint({"jsonschema", "rich", "pygls", "tree_sitter", "regress", "pathspec", "multiprocessing"})
