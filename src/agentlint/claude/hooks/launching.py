"""Whether the scripts that a command names are there, and fit to run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from agentlint import paths
from agentlint.claude.hooks.code.unclosed import unclosed
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.invocation import PLUGIN, PROJECT, Invocation, Launch
from agentlint.claude.launch import is_missing, lacks_run_bit
from agentlint.finding import code
from agentlint.project.files import FILE
from agentlint.project.scope import Scope
from agentlint.source import Source, Span

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler

# These exit with 2 when their script is missing.
_EXIT_2 = ("python", "sh", "dash", "perl", "uv")
_SCRIPT_FOLDERS = (".", ".claude/hooks", "hooks", "scripts", "hooks/scripts", ".claude/scripts", "bin")


def failure(handler: "Handler", status: int = 1) -> str:
    """What it costs that a handler fails with a status, as a clause."""
    event = handler.group.section.event
    if not event.is_in("blocking"):
        return "this handler fails every time"
    if not handler.is_async and (status == 2 or handler.node["onFailure"].text == "block"):
        return f"this handler blocks every {'call that it matches' if event.is_in('guards') else f'`{event.name}`'}"
    return "this handler fails and blocks nothing"


def defects(handler: "Handler", call: Invocation) -> Iterator[Defect]:
    for launch in [*call.launches, *_from_bin(call)]:
        if source := call.source(launch):
            yield from _unfit(handler, launch, source)
            script = call.script(launch)
            if script and script.shell and (missing := unclosed(script.shell)):
                message = f"{code(paths.name(source.path))} lacks {missing}, so the shell stops there and exits with 2"
                error = script.shell.errors[0]
                yield Defect(Cause.SYNTAX, script.span(error.start, error.end), message, f"add {missing}")
        elif not launch.is_optional:
            yield from _absent(handler, call, launch)


def _from_bin(call: Invocation) -> list[Launch]:
    """A command that starts with a program from the plugin's `bin/`. A package's own may well be installed."""
    plugin, name = call.owner.plugin, "".join(call.text.split()[:1])
    if not plugin or call.launches or "package.json" in plugin.files.entries(plugin.root):
        return []
    return [Launch("", name, "", call.node, None)] if name in plugin.files.entries(f"{plugin.root}/bin") else []


def _absent(handler: "Handler", call: Invocation, launch: Launch) -> Iterator[Defect]:
    scope, path, name = handler.owner.scope, call.path(launch), code(launch.relative)
    effect = failure(handler, 2 if launch.interpreter in _EXIT_2 else 1)
    bundle = call.folder(PLUGIN)
    if bundle and launch.anchor != PLUGIN:
        found = _among(scope, bundle, launch.relative, _SCRIPT_FOLDERS if launch.is_on_path else (".",))
        # A repository that is its own plugin may have a `.claude/` for its developers.
        if found and not (launch.anchor and found.startswith(".claude/")):
            where = "on PATH" if launch.is_on_path else "in the user's project"
            holder = "plugin" if handler.owner.plugin else "skill"
            message = f"{name} is part of the {holder} but is looked for {where}, so {effect}"
            yield Defect(Cause.OUTSIDE_PLUGIN, launch.span, message, f"write {code(f'${{{PLUGIN}}}/{found}')}")
            return
    root = call.folder(launch.anchor)
    if not root:
        return
    elsewhere = _among(scope, root, paths.name(launch.relative), _SCRIPT_FOLDERS)
    if launch.is_on_path and elsewhere:
        message = f"{name} is looked for on PATH, so {effect}"
        yield Defect(Cause.MISSING, launch.span, message, f"write {code(f'${{{PROJECT}}}/{elsewhere}')}")
    elif path and is_missing(scope, path) and not _is_completed_by_node(scope, path, launch):
        sibling = scope.files.meant_name(path)
        meant = paths.relative(f"{paths.parent(path)}/{sibling}", root) if sibling else elsewhere
        remedy = f"did you mean {code(meant)}?" if meant else "add the script, or correct the path"
        yield Defect(Cause.MISSING, launch.span, f"there is no {name}, so {effect}", remedy)


def _among(scope: Scope, root: str, relative: str, folders: tuple[str, ...]) -> str | None:
    found = (paths.join(root, f"{folder}/{relative}") for folder in folders)
    inside = (path for path in found if paths.is_within(path, root) and scope.files.kind(path) == FILE)
    return next((paths.relative(path, root) for path in inside), None)


def _is_completed_by_node(scope: Scope, path: str, launch: Launch) -> bool:
    return bool(launch.interpreter) and any(scope.files.entry(f"{path}.{ending}") for ending in ("js", "ts"))


def _unfit(handler: "Handler", launch: Launch, source: Source) -> Iterator[Defect]:
    name, text = code(paths.name(source.path)), source.text
    is_direct, first_line = not launch.interpreter, Span(source, 0, len(text[:200].partition("\n")[0].rstrip()))
    if is_direct and lacks_run_bit(handler.owner.scope, source.path):
        message = f"{name} is not executable, so {failure(handler)}"
        yield Defect(Cause.NOT_EXECUTABLE, launch.span, message, "run `chmod +x` on it, and commit the mode")
    remedy = "save it with LF line ends, and keep them with `eol=lf` in .gitattributes"
    if is_direct and text.startswith("#!") and text[:200].partition("\n")[0].endswith("\r"):
        message = f"the CRLF line end becomes part of the `#!` line, so {failure(handler).replace('this', 'its')}"
        yield Defect(Cause.LINE_ENDS, first_line, message, remedy)
    elif launch.interpreter in ("bash", "sh", "dash") and "\r\n" in text:
        message = "the shell reads each CRLF line end as part of a word, so this script does not run as written"
        yield Defect(Cause.LINE_ENDS, first_line, message, remedy)
    is_foreign = source.path.endswith((".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl"))
    lacks_shebang = text.strip() and not source.data.startswith(b"#!") and "\0" not in text[:1000]
    if is_direct and lacks_shebang and (is_foreign or not launch.command):
        effect = "the shell tries to run it and fails" if launch.command else failure(handler)
        message = f"{name} does not start with a `#!` line, so {effect}"
        yield Defect(Cause.NO_SHEBANG, launch.span, message, "add one, or name the interpreter in the command")
