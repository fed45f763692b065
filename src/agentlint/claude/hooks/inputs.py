"""Whether a handler gets the input that it reads."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from agentlint.claude import facts
from agentlint.claude.hooks.code import Code
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.tool_matching import matched
from agentlint.claude.hooks.verdicts import is_multipurpose
from agentlint.finding import code as quoted

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler


def defects(handler: "Handler") -> Iterator[Defect]:
    if handler.type == "http" and not handler.faults:
        yield from _request(handler)
    for code in handler.codes:
        yield from _variables(handler, code)
        yield from _fields(handler, code)
        if code.second_read:
            message = "stdin has been read to its end already, so this gets nothing"
            remedy = "read it once, into a variable"
            yield Defect(Cause.READ_TWICE, code.span(*code.second_read), message, remedy)


def _request(handler: "Handler") -> Iterator[Defect]:
    url, allowed = handler.node["url"], [item.text for item in handler.node["allowedEnvVars"].items]
    if found := re.search(r"\$\{\w+\}|\$[A-Z][A-Z_]+", url.value):
        message = f"variables are not expanded in `url`, so the request holds {quoted(found[0])} as it stands"
        remedy = "write the address out, and pass secrets in `headers`"
        yield Defect(Cause.NOT_SUBSTITUTED, url.extent.find(found[0]), message, remedy, is_fatal=False)
    for header in handler.node["headers"].entries:
        for found in re.finditer(r"\$\{?([A-Z_][A-Z0-9_]*)\}?", header.value):
            if found[1] not in allowed:
                message = f"{quoted(found[1])} is not in `allowedEnvVars`, so it is empty in this header"
                span = header.extent.find(found[0])
                yield Defect(Cause.NOT_SUBSTITUTED, span, message, "add it to `allowedEnvVars`", is_fatal=False)


@lru_cache(maxsize=1024)
def _in_place_of(name: str) -> str | None:
    unset: dict[str, str] = facts.load("hooks")["unset_variables"]
    return next((remedy for pattern, remedy in unset.items() if re.fullmatch(pattern, name)), None)


def _variables(handler: "Handler", code: Code) -> Iterator[Defect]:
    """The first only: a hook that expects its input in variables has made one mistake."""
    call = handler.invocation
    for variable in code.variables:
        name, remedy = variable.name, _in_place_of(variable.name)
        if name == "CLAUDE_ENV_FILE" and handler.group.section.event.compared == "tool":
            remedy = None if is_multipurpose(handler, code) else "use a `SessionStart` hook"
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
            yield Defect(Cause.UNSET_VARIABLE, span, message, remedy, is_fatal=not code.reads_stdin)
            return


def _fields(handler: "Handler", code: Code) -> Iterator[Defect]:
    present = facts.load("hooks")["input"].get(handler.event)
    if present is None or not code.fields or is_multipurpose(handler, code):
        return
    for field in {field.path: field for field in code.fields}.values():
        head = field.path.partition(".")[0]
        if right := _meant_field(handler, code, field.path, present):
            message = f"the input has no {quoted(field.path)}, so this hook reads nothing there"
            yield Defect(Cause.WRONG_FIELD, code.span(field.start, field.end), message, f"read `{right}`")
            return
        if head in ("tool_name", "tool_input", "tool_response", "prompt") and head not in present:
            message = f"the input of `{handler.event}` has no `{head}`, so this hook reads nothing there"
            span = code.span(field.start, field.end)
            yield Defect(Cause.WRONG_FIELD, span, message, "use an event that has it", is_fatal=False)
            return


def _meant_field(handler: "Handler", code: Code, path: str, present: list[str]) -> str | None:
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
