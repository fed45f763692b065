"""Whether a handler gets the input that it reads."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from agentlint import paths
from agentlint.claude import facts, kinds, tools
from agentlint.claude.hooks.code import Code, Field, Variable
from agentlint.claude.hooks.code.shell_input import has_fallback
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.rules.declaring import PartialProblem, hook_rule, problem_class
from agentlint.claude.hooks.tool_inputs import tool_inputs
from agentlint.claude.hooks.tool_matching import matched
from agentlint.finding import Problem, series
from agentlint.finding import code as quoted
from agentlint.rules.registry import ERROR, WARNING
from agentlint.spelling import respelling

_FROM_ARGUMENT = (
    r"(?im)^(?:const |let )?(\w{0,20}(?:file|path|command|cmd|tool|input|prompt)\w{0,20}) ?= ?"
    r"""(?:"?\$(?:1|\{1(?::?-)?\})|sys\.argv\[1\]|process\.argv\[2\])"""
)


@hook_rule("hook-variable-never-set", ERROR, disarms=True)
def hook_variable_never_set(handler: Handler) -> Iterator[Problem]:
    """A hook reads a variable that Claude Code does not set, such as `$CLAUDE_FILE_PATH` or `$TOOL_INPUT`.

    It is empty, so a guard sees nothing to refuse. The input arrives as JSON on stdin.
    """
    for code in handler.codes:
        yield from _variables(handler, code)


def _variables(handler: Handler, code: Code) -> Iterator[Problem]:
    """The first only: a hook that expects its input in variables has made one mistake."""
    for variable in code.variables:
        remedy = _in_place_of(variable.name)
        if variable.name == "CLAUDE_ENV_FILE" and handler.group.section.event.compared == "tool":
            remedy = "use a `SessionStart` hook" if code in handler.own_codes else None
        if remedy and not _is_provided_for(handler, code, variable, is_input=remedy.startswith("read")):
            message = f"Claude Code does not set `{variable.name}` for this hook, so it is empty"
            span = code.span(variable.start, variable.end)
            yield problem_class(is_total=not code.reads_stdin)(span, message, _fitted(remedy, handler))
            return


def _is_provided_for(handler: Handler, code: Code, variable: Variable, *, is_input: bool) -> bool:
    """Whether something sets the variable, or the code has another way to what it should hold."""
    name = variable.name
    if name in handler.owner.env or any(
        re.search(rf"""(?<![\w$]){name}(["']\] ?)?=""", each.text) for each in handler.codes
    ):
        return True
    has_default = re.match(r"""\$\{\w+:?-[^}]|.\w+.,\s*[^\s"')]""", code.text[variable.start : variable.end + 9])
    if variable.is_optional and (has_default or not is_input):
        return True
    # Nothing but stdin holds the input.
    if is_input and not any(each.reads_stdin for each in (code, *handler.codes[1:])):
        return False
    is_tested = variable.is_optional or re.search(rf'-[nz] "?\$\{{?{name}\b', code.text)
    uses = [each for each in code.variables if each.name == name][:10]
    return bool(is_tested) or any(code.shell and has_fallback(code.shell, each) for each in uses)


def _fitted(remedy: str, handler: Handler) -> str:
    """A remedy of `facts/hooks.toml`, for this handler's owner and event."""
    owner, wanted = handler.owner, re.match(r"read `\.(\w+)", remedy)
    if wanted and wanted[1] not in (handler.group.section.event.input_keys or wanted.groups()):
        return f"use an event whose input has `{wanted[1]}`, and {remedy}"
    own_folder = skill_folder = f"start the path with `{owner.path_start}`"
    if owner.document.kind is kinds.SKILL and owner.plugin:
        folder = paths.relative(paths.parent(owner.document.path), owner.plugin.root)
        skill_folder = f"write {quoted(f'{owner.path_start}/{folder}')}"
    elif owner.document.kind is kinds.SKILL:
        skill_folder = "outside a plugin, `${CLAUDE_PLUGIN_ROOT}` is the skill's folder"
    return remedy.format(own_folder=own_folder, skill_folder=skill_folder)


@lru_cache(maxsize=1024)
def _in_place_of(name: str) -> str | None:
    unset: dict[str, str] = facts.load("hooks")["unset_variables"]
    return next((remedy for pattern, remedy in unset.items() if re.fullmatch(pattern, name)), None)


@hook_rule("hook-input-field", ERROR, disarms=True)
def hook_input_field(handler: Handler) -> Iterator[Problem]:
    """A hook reads a field that its input does not have.

    A call's arguments are under `tool_input`, as in `.tool_input.command`. With a default for the missing field, a
    guard allows everything.
    """
    for code in handler.own_codes:
        yield from _fields(handler, code)


def _fields(handler: Handler, code: Code) -> Iterator[Problem]:
    present = handler.group.section.event.input_keys
    if present is None or not code.fields:
        return
    for field in {field.path: field for field in code.fields}.values():
        head = field.path.partition(".")[0]
        if right := _meant_field(handler, code, field.path, present):
            if right == "transcript_path" and handler.event == "SubagentStop":
                right = "agent_transcript_path"
            message = f"the input has no {quoted(field.path)}, so this hook reads nothing there"
            yield Problem(code.span(field.start, field.end), message, f"read `{right}`")
            return
        if (
            head in ("tool_name", "tool_input", "tool_response", "prompt")
            and head not in present
            and not _has_spare(code, field)
            and not _tests_for(code, head)
        ):
            message = f"the input of `{handler.event}` has no `{head}`, so this hook reads nothing there"
            span = code.span(field.start, field.end)
            yield PartialProblem(span, message, "use an event that has it")
            return
    yield from _of_other_tools(handler, code)


def _has_spare(code: Code, field: Field) -> bool:
    """Whether the same line reads another part of the input, which may stand in for this one."""
    start, head = code.text.rfind("\n", 0, field.start), field.path.partition(".")[0]
    end = f"{code.text}\n".find("\n", field.start)
    is_alternative = re.search(r"\|\||//|\?\?| or |filter\(", code.text[start + 1 : end])
    return bool(is_alternative) and any(
        start < each.start < end and not each.path.startswith(head) for each in code.fields
    )


def _tests_for(code: Code, key: str) -> bool:
    """Whether it asks if the input has a key, as code that tells events apart does."""
    return bool(re.search(rf"""\btypeof \w+\??\.{key}\b|["']{key}["'] in \w|\bhas\("{key}"\)""", code.text))


def _of_other_tools(handler: Handler, code: Code) -> Iterator[Problem]:
    """All that it reads of `tool_input` belongs to tools that no hook gives it."""
    fields = [field for field in code.fields if field.path.startswith("tool_input.")]
    inputs = [tool_inputs(each) for each in handler.owner.handlers_of(code)[:20]] if fields else []
    keys = {key for each in inputs for one in each for key in one.required}
    is_known = all(field.path in ("tool_input.command", "tool_input.file_path") for field in fields)
    if inputs and all(inputs) and is_known and not any(re.search(rf"\b{key}\b", code.text) for key in keys):
        names = series((quoted(each.tool) for each in tool_inputs(handler)), "or")
        message = f"a call of {names} has no {quoted(fields[0].path)}, so this hook reads nothing there"
        remedy = f"read `tool_input.{tool_inputs(handler)[0].required[0]}`, or match the tools that have it"
        yield Problem(code.span(fields[0].start, fields[0].end), message, remedy)


def _meant_field(handler: Handler, code: Code, path: str, present: Collection[str]) -> str | None:
    """Beside the right field, a wrong one is a fallback for another host or release, and no mistake."""
    head = path.partition(".")[0]
    if head not in present and (right := respelling(head, present)):
        return None if right in code.text else right
    for right, wrongs in facts.load("hooks")["mistaken_input"].items():
        top, _, inner = right.partition(".")
        if top not in present or (path not in wrongs and head not in wrongs):
            continue
        if head != top:
            return None if re.search(rf"""[."']{top}\b|\{{[\w, ]{{0,80}}\b{top}\b""", code.text) else right
        # Other tools, those of MCP servers above all, name their parameters as they like.
        names = matched(handler.matcher)
        is_plain = names and names <= {"Bash", "Edit", "Read", "Write"} and "mcp" not in handler.matcher
        return right if is_plain and not re.search(rf"""[."']{inner}\b""", code.text) else None
    return None


@hook_rule("hook-reads-stdin-twice", ERROR, disarms=True)
def hook_reads_stdin_twice(handler: Handler) -> Iterator[Problem]:
    """A hook reads its input twice.

    The first read takes it all, and the second gets nothing. Nor does a Python program in a here-document, whose stdin
    is its own text.
    """
    for code in handler.codes:
        if code.second_read:
            message = "stdin has been read to its end already, so this gets nothing"
            yield Problem(code.span(*code.second_read), message, "read it once, into a variable")


@hook_rule("hook-test-never-true", WARNING, once=True)
def hook_test_never_true(handler: Handler) -> Iterator[Problem]:
    """A hook looks in its input for a value that is never there.

    `file_path` is absolute, so it never equals or starts with a relative path. Tools' names are case-sensitive, and the
    default mode is sent as `default`. Bash's response has no exit code: a failure fires `PostToolUseFailure`.
    Edit has its text in `new_string`, and Write in `content`.
    """
    for code in handler.own_codes:
        for each in code.comparisons:
            if found := _never_equal(code, each.path, each.text):
                yield Problem(code.span(each.start, each.end), f"{found[0]}, so this test is never true", found[1])
        if handler.event == "PostToolUse" and re.fullmatch(r"\^?mcp__[^|,]*", handler.matcher):
            yield from _fields_of_a_list(code)
        yield from _text_of_one_tool(handler, code)
        is_after_bash = handler.event == "PostToolUse" and handler.matcher == "Bash"
        for field in code.fields if is_after_bash else ():
            if re.fullmatch(r"tool_response\.(exit_?|return_?|status_?)?code", field.path, re.IGNORECASE):
                message = "Bash's response has no exit code, and a command that fails does not fire `PostToolUse`"
                yield Problem(code.span(field.start, field.end), message, "to see failures, use `PostToolUseFailure`")
            elif re.fullmatch(r"tool_response\.(stderr|output|content|result)", field.path) and not re.search(
                r"stdout['\"\s)|]|\.stdout\b(?!\.)|// *\.tool_response", code.text
            ):
                message = f"all that a command prints is in `tool_response.stdout`, so {quoted(field.path)} is empty"
                yield Problem(code.span(field.start, field.end), message, "read `tool_response.stdout`")


def _text_of_one_tool(handler: Handler, code: Code) -> Iterator[Problem]:
    """Edit's new text and Write's have different names."""
    if not {"Edit", "Write"} <= set(re.findall(r"\w+", handler.matcher)) or handler.node["if"]:
        return
    for field in code.fields:
        tool, key = {"tool_input.new_string": ("Write", "content"), "tool_input.content": ("Edit", "new_string")}.get(
            field.path, ("", "")
        )
        if key and not re.search(rf"""[."']{key}\b|\{{[\w, ]{{0,80}}\b{key}\b|["']{tool}["']""", code.text):
            message = f"a call of `{tool}` has no {quoted(field.path)}, so this hook never sees its text"
            yield Problem(code.span(field.start, field.end), message, f"read `tool_input.{key}` too")


def _fields_of_a_list(code: Code) -> Iterator[Problem]:
    for field in code.fields:
        if field.path == "tool_response.content" and not re.search(r"isinstance|isArray|\btype\b|\[0?\]", code.text):
            message = "an MCP tool's response is a list of blocks, so it has no `content`"
            yield Problem(code.span(field.start, field.end), message, "read `text` from each item of `tool_response`")


def _never_equal(code: Code, path: str, text: str) -> tuple[str, str] | None:
    """The reason and the remedy. Beside a test for the right value, the wrong one is a spare."""
    if (
        path == "tool_input.file_path"
        and re.match(r"\.?\w|\./", text)
        and not re.match(r"\w:|(null|None|unknown)$", text)
    ):
        tail = text.removeprefix("./")
        if f"/{tail}" not in code.text.replace(f"./{tail}", "") and f"*{tail}" not in code.text:
            return (
                f"`file_path` is absolute and {quoted(text)} is not",
                f"look for {quoted('/' + tail)} within the path",
            )
    if path == "tool_name" and text not in tools.TOOLS and (meant := respelling(text, tools.TOOLS)):
        return None if re.search(rf"\b{meant}\b", code.text) else (f"the tool is called `{meant}`", f"write `{meant}`")
    if path == "permission_mode" and text == "manual" and "default" not in code.text:
        return "that mode is sent as `default`", "write `default`"
    return None


@hook_rule("hook-expects-argument", WARNING, once=True, unless=[hook_variable_never_set])
def hook_expects_argument(handler: Handler) -> Iterator[Problem]:
    """A script takes the file, the command or the prompt from its first argument, and the hook passes none.

    Claude Code adds no arguments. The input arrives as JSON on stdin, which the script never reads.
    """
    call, keys = handler.invocation, handler.group.section.event.input_keys
    if (
        not call
        or not keys
        or keys.isdisjoint({"tool_input", "prompt"})
        or any(code.reads_stdin for code in call.codes)
    ):
        return
    for launch in call.launches:
        last = launch.command.words[-1].value if launch.command else call.words[-1].value
        if last.endswith(paths.name(launch.relative)) and (code := call.script(launch)):
            for match, _ in code.find(_FROM_ARGUMENT):
                message = f"the hook passes no argument, so {quoted(match[1])} never holds anything of the call"
                yield Problem(code.span(*match.span(1)), message, "read the JSON on stdin")
