"""Whether an interpreter can load a hook's script."""

import re
import sys
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts
from agentlint.claude.hooks.code import Code, Import, LoadFault, readers
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.rules.conditions import OBSTACLE_RULES
from agentlint.claude.hooks.rules.declaring import hook_rule, problem_class
from agentlint.claude.launch import is_missing
from agentlint.claude.session.session import session_of
from agentlint.finding import Problem
from agentlint.finding import code as quoted
from agentlint.keeping import kept
from agentlint.project.files import FOLDER
from agentlint.project.scope import Scope
from agentlint.rules.registry import ERROR, INFO, WARNING
from agentlint.source import Source
from agentlint.syntax.json import read_json

_NODE_ENDINGS = ("", ".js", ".json", ".node", ".cjs", ".mjs", ".ts", "/index.js", "/index.ts", "/package.json")
_PASSES_NAMES_ON = (
    r"(import|export) \*|__getattr__|globals\(\)|sys\.modules|\.\.\.\w|Object\.assign|exports\[|exports = [^{]"
)


class _Script(NamedTuple):
    code: Code
    path: str
    runner: str
    scope: Scope


@kept
def _scripts(handler: Handler) -> list[_Script]:
    call, found = handler.invocation, []
    for launch in call.launches if call else ():
        assert call
        if (source := call.source(launch)) and (code := call.script(launch)):
            scope = handler.owner.plugin or handler.owner.scope
            found.append(
                _Script(
                    code, scope.files.real(source.path), launch.interpreter or readers.own_interpreter(source), scope
                )
            )
    return found


@hook_rule("hook-script-cannot-load", ERROR, disarms=True, once=True, when=_scripts, unless=OBSTACLE_RULES)
def hook_script_cannot_load(handler: Handler) -> Iterator[Problem]:
    """A script has a syntax error, loads a file or a name that is not there, or uses the wrong module system.

    The interpreter exits with 1, so a guard lets everything through. Node reads a `.js` file as an ES module, which has
    no `require`, if the nearest package.json says `"type": "module"`. An installed plugin's folder is named after its
    version, so Python cannot import it by the plugin's name.
    """
    effect = handler.failure().replace("this handler", "its handler")
    for script in _scripts(handler):
        for fault in chain(
            script.code.load_faults, _module_system(script), _missing_files(script), _missing_members(script)
        ):
            message = f"{fault.reason}, so {effect if fault.is_total else 'the script fails there'}"
            yield problem_class(is_total=fault.is_total)(
                script.code.span(fault.start, fault.end), message, fault.remedy
            )


def _module_system(script: _Script) -> Iterator[LoadFault]:
    code, ending = script.code, script.path.rpartition(".")[2]
    if script.runner != "node" or ending not in ("js", "mjs", "cjs"):
        return
    system = {"mjs": "module", "cjs": "commonjs"}.get(ending) or _package_type(script)
    cause = f"`.{ending}`" if ending != "js" else f'`"type": "{system}"` in package.json'
    imports = [each for each in code.imports if each.statement == "import"]
    if system == "commonjs" and imports:
        reason = f"{cause} makes this script CommonJS, which has no `import`"
        yield LoadFault(imports[0].start, imports[0].end, reason, "rename it to `.mjs`, in the command too")
    elif (system == "module" or imports) and not re.search(
        r"createRequire|(const|var|let|function|typeof) require\b", code.text
    ):
        reason = f"{cause if system == 'module' else '`import`'} makes this script an ES module, which has no `require`"
        remedy = "write `import`" if imports else "rename it to `.cjs`, in the command too"
        yield from (
            LoadFault(each.start, each.end, reason, remedy, not each.is_optional)
            for each in code.imports
            if each.statement == "require"
        )
    if system == "module" or imports:
        defined = set(re.findall(r"\b(__dirname|__filename|require) *=[^=]", code.text))
        for match, _ in code.find(r"(?<![\w.])(?<!typeof )(__dirname|__filename|require\.main)\b"):
            if match[1].partition(".")[0] not in defined:
                yield LoadFault(*match.span(), f"an ES module has no `{match[1]}`", "use `import.meta`", is_total=False)


def _package_type(script: _Script) -> str | None:
    package = _package_file(script)
    return read_json(package).root["type"].text if package else None


def _package_file(script: _Script) -> Source | None:
    """The nearest package.json. A plugin is installed without the folders above it."""
    top = script.scope.root if script.scope.is_plugin else script.scope.boundary
    for folder in paths.upwards(paths.parent(script.path)):
        if top and paths.is_within(folder, top) and (package := script.scope.read(f"{folder}/package.json")):
            return package
    return None


def _missing_files(script: _Script) -> Iterator[LoadFault]:
    judge = {"python": _python_import, "javascript": _node_import, "shell": _sourced}.get(script.code.language)
    for each in script.code.imports:
        if judge and (found := judge(script, each)):
            yield LoadFault(each.start, each.end, *found, is_total=each.statement != "source" and not each.is_optional)


def _missing_members(script: _Script) -> Iterator[LoadFault]:
    """Names that a file beside the script is to provide, and that stand nowhere in it."""
    is_python = script.code.language == "python"
    for wanted in script.code.imports:
        if not wanted.members or wanted.is_optional or not (is_python or wanted.name.startswith(".")):
            continue
        names = [wanted.name.replace(".", "/") + ".py"] if is_python else [wanted.name, f"{wanted.name}.js"]
        sources = (script.scope.read(paths.join(paths.parent(script.path), name)) for name in names)
        source = next(filter(None, sources), None)
        if not source or re.search(_PASSES_NAMES_ON, source.text):
            continue
        for member in (each for each in wanted.members if each not in source.text):
            reason = f"{quoted(paths.name(source.path))} has no {quoted(member)}"
            start = max(script.code.text.find(member, script.code.text.rfind("\n", 0, wanted.start) + 1), 0)
            yield LoadFault(start, start + len(member), reason, "correct the name", wanted.statement == "import")


def _lacks(script: _Script, *relatives: str) -> bool:
    return all(is_missing(script.scope, paths.join(paths.parent(script.path), each)) for each in relatives)


def _sourced(script: _Script, wanted: Import) -> tuple[str, str] | None:
    if wanted.is_optional or not _lacks(script, wanted.name):
        return None
    return f"there is no {quoted(wanted.name)} beside the script", "add the file, or correct the path"


def _node_import(script: _Script, wanted: Import) -> tuple[str, str] | None:
    name = wanted.name
    if wanted.is_optional or not name.startswith(("./", "../")):
        return None
    if _lacks(script, *(name + ending for ending in _NODE_ENDINGS), re.sub(r"\.([mc]?)js$", r".\1ts", name)):
        return f"there is no {quoted(name)} beside the script", "add the file, or correct the path"
    is_strict = script.runner == "node" and wanted.statement == "import"
    if is_strict and _lacks(script, name) and not _lacks(script, f"{name}.js"):
        return "an ES module must give the ending of a file that it imports", f"write {quoted(name + '.js')}"
    return None


def _python_import(script: _Script, wanted: Import) -> tuple[str, str] | None:
    scope, (top, *inner) = script.scope, wanted.name.split(".")
    if not top:
        reason = "a script that is run by its path has no package to import from"
        return None if wanted.is_optional else (reason, f"write {quoted(wanted.name.lstrip('.') or 'import NAME')}")
    if top in sys.stdlib_module_names or not inner or script.runner != "python":
        return None
    if scope.files.kind(f"{paths.parent(script.path)}/{top}") == FOLDER:
        is_only_place = "sys.path" not in script.code.text and not wanted.is_optional
        relative = "/".join([top, *inner])
        if is_only_place and _lacks(script, relative, f"{relative}.py"):
            return f"there is no {quoted(relative + '.py')} beside the script", "add the file, or correct the name"
        return None
    if "sys.modules" in script.code.text:
        return None
    holders = (scope.root, paths.parent(script.path))
    if not scope.is_plugin or any(
        _has_module(scope, each, [top]) for each in (*holders, f"{scope.root}/src", f"{scope.root}/lib")
    ):
        return None
    if (
        "sys.path" in script.code.text
        and _has_module(scope, scope.root, inner)
        and not _imports(script, ".".join(inner))
    ):
        return (
            f"the installed plugin has no package {quoted(top)}",
            f"import {quoted('.'.join(inner))} from the plugin's root",
        )
    return None


def _has_module(scope: Scope, folder: str, parts: list[str]) -> bool:
    path = "/".join([folder, *parts])
    return bool(scope.files.kind(f"{path}.py") or scope.files.kind(path) == FOLDER)


def _imports(script: _Script, name: str) -> bool:
    return bool(re.search(rf"(from|import) {re.escape(name)}\b", script.code.text))


@hook_rule("hook-needs-package", WARNING, once=True, when=_scripts, unless=[*OBSTACLE_RULES, hook_script_cannot_load])
def hook_needs_package(handler: Handler) -> Iterator[Problem]:
    """A script imports a package that nothing puts within its reach.

    A plugin's script runs under the user's own Python or Node, and Python looks beside a script, not in the root of its
    plugin or project. Where the package is missing the script exits with 1, so a guard lets everything through.
    """
    if re.search(r"\b(uv|poetry|pipenv|npx)\b|venv|PYTHONPATH|NODE_PATH", handler.command):
        return
    for script in _scripts(handler):
        if script.runner not in ("python", "node") or "sys.path" in script.code.text:
            continue
        for each in script.code.imports:
            if each.is_optional or not _is_outside_package(script, each.name):
                continue
            if script.runner == "python" and _lies_in_root(script.scope, each.name):
                message = f"Python looks for {quoted(each.name)} beside the script, not in the root, so this fails"
                yield Problem(script.code.span(each.start, each.end), message, "add the root to `sys.path` first")
            elif script.scope.is_plugin:
                message = f"nothing installs {quoted(each.name)} with the plugin, so this fails wherever it is missing"
                remedy = (
                    "bundle it" if script.runner == "node" else "declare it in the script, and run that with `uv run`"
                )
                yield Problem(script.code.span(each.start, each.end), message, remedy)


def _lies_in_root(scope: Scope, module: str) -> bool:
    """Whether a module's file is there, in a folder that nothing installs or puts on Python's path."""
    if not scope.files.kind(f"{scope.root}/{module.replace('.', '/')}.py"):
        return False
    is_installable = any(scope.files.kind(f"{scope.root}/{name}") for name in ("pyproject.toml", "setup.py"))
    return not is_installable and not session_of(scope).settings.values("env", "PYTHONPATH")


def _is_outside_package(script: _Script, name: str) -> bool:
    scope, folder = script.scope, paths.parent(script.path)
    if script.runner == "python":
        top = name.partition(".")[0]
        return bool(top) and top not in sys.stdlib_module_names and not _has_module(scope, folder, [top])
    is_bare = re.match(r"[@\w][^:]*$", name) and name.partition("/")[0] not in facts.load("hooks")["node"]["built_in"]
    return bool(is_bare) and _package_file(script) is None


@hook_rule("hook-script-not-read", INFO, when=_scripts)
def hook_script_not_read(handler: Handler) -> Iterator[Problem]:
    """A hook's script is longer or more intricate than agentlint reads.

    What it prints and exits with is not known, so a lack of findings says nothing about it.
    """
    call = handler.invocation
    for launch in call.launches if call else ():
        code, name = call and call.script(launch), quoted(paths.name(launch.relative))
        if code and code.is_too_large:
            message = f"{name} has over {readers.MAX_LENGTH:,} characters, so it was not read"
            yield Problem(launch.span, message, "try it with `agentlint trace --run`")
        elif code and code.is_too_intricate:
            message = f"{name} has too many ways through it, so only some were read"
            yield Problem(launch.span, message, "try it with `agentlint trace --run`")
