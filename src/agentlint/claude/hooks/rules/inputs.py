"""Whether a handler gets the input that it reads."""

import re
from collections.abc import Iterator
from functools import lru_cache

from agentlint.claude import facts
from agentlint.claude.hooks.code import Code
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.rules.declaring import PartialProblem, hook_rule, problem_class
from agentlint.claude.hooks.tool_matching import matched
from agentlint.finding import Problem
from agentlint.finding import code as quoted
from agentlint.rules.registry import ERROR


@hook_rule("hook-variable-never-set", ERROR, disarms=True)
def hook_variable_never_set(handler: Handler) -> Iterator[Problem]:
    """A hook reads a variable that Claude Code does not set, such as `$CLAUDE_FILE_PATH` or `$TOOL_INPUT`.

    It is empty, so a guard sees nothing to refuse. The input arrives as JSON on stdin.
    """
    for code in handler.codes:
        yield from _variables(handler, code)


def _variables(handler: Handler, code: Code) -> Iterator[Problem]:
    """The first only: a hook that expects its input in variables has made one mistake."""
    call = handler.invocation
    for variable in code.variables:
        name, remedy = variable.name, _in_place_of(variable.name)
        if name == "CLAUDE_ENV_FILE" and handler.group.section.event.compared == "tool":
            remedy = "use a `SessionStart` hook" if code in handler.own_codes else None
        if not remedy or not call or name in handler.owner.env:
            continue
        has_fallback = re.match(r"""\$\{\w+:?-[^}]|.\w+.,\s*[^\s"')]""", code.text[variable.start : variable.end + 9])
        if variable.is_optional and (has_fallback or code.reads_stdin or not remedy.startswith("read")):
            continue
        # The line may set it for the script, and a script may test for it before it turns to stdin.
        is_tested = code.reads_stdin and re.search(rf'-[nz] "?\$\{{?{name}\b', code.text)
        if not is_tested and not any(re.search(rf"""(?<![\w$]){name}(["']\] ?)?=""", each.text) for each in call.codes):
            message = f"Claude Code does not set `{name}` for this hook, so it is empty"
            span = code.span(variable.start, variable.end)
            yield problem_class(is_total=not code.reads_stdin)(span, message, remedy)
            return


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
    present = facts.load("hooks")["input"].get(handler.event)
    if present is None or not code.fields:
        return
    for field in {field.path: field for field in code.fields}.values():
        head = field.path.partition(".")[0]
        if right := _meant_field(handler, code, field.path, present):
            message = f"the input has no {quoted(field.path)}, so this hook reads nothing there"
            yield Problem(code.span(field.start, field.end), message, f"read `{right}`")
            return
        if head in ("tool_name", "tool_input", "tool_response", "prompt") and head not in present:
            message = f"the input of `{handler.event}` has no `{head}`, so this hook reads nothing there"
            span = code.span(field.start, field.end)
            yield PartialProblem(span, message, "use an event that has it")
            return


def _meant_field(handler: Handler, code: Code, path: str, present: list[str]) -> str | None:
    """Beside the right field, a wrong one is a fallback for another host or release, and no mistake."""
    head = path.partition(".")[0]
    for right, wrongs in facts.load("hooks")["mistaken_input"].items():
        top, _, inner = right.partition(".")
        if top not in present or (path not in wrongs and head not in wrongs):
            continue
        if head != top:
            return None if re.search(rf"""[."']{top}\b|\{{[\w, ]{{0,80}}\b{top}\b""", code.text) else right
        # Other tools, those of MCP servers above all, name their parameters as they like.
        tools = matched(handler.matcher)
        is_plain = tools and tools <= {"Bash", "Edit", "Read", "Write"} and "mcp" not in handler.matcher
        return right if is_plain and not re.search(rf"""[."']{inner}\b""", code.text) else None
    return None


@hook_rule("hook-reads-stdin-twice", ERROR, disarms=True)
def hook_reads_stdin_twice(handler: Handler) -> Iterator[Problem]:
    """A hook reads its input twice.

    The first read takes it all, and the second gets nothing.
    """
    for code in handler.codes:
        if code.second_read:
            message = "stdin has been read to its end already, so this gets nothing"
            yield Problem(code.span(*code.second_read), message, "read it once, into a variable")
