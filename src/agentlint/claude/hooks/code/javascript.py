"""Reads a hook that is written in JavaScript or TypeScript, from its tokens: only the plainest forms are noted."""

import re

from agentlint.claude.hooks.code.objects import STRING, read_object
from agentlint.claude.hooks.code.parts import Code, Exit, Field, Print, Variable

_STEP = (
    rf"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|{STRING}|(?P<brace>[{{}}])|(?P<catch>\bcatch\b)"
    r"|\bprocess\.exit(?:\(|Code = )(?P<status>\d{1,3}\b|)\)?"
    r"|\bprocess\.env\.(?P<variable>\w+)"
    r"|\b(?P<print>console\.(?:log|error|warn)|process\.std(?:out|err)\.write)\(\s*(?P<dump>JSON\.stringify\()?"
    r"|(?<![\w.$])(?P<holder>[\w$]++)\??\.(?P<field>\w++(?:\??\.\w++)?)"
)
_BARE_BRANCH = r"(\bif ?\(.*\)|\belse|=>|&&|\|\||[?:])\s*$"
_MAX_DEPTH = 100


def read(code: Code) -> None:
    text = code.text
    code.reads_stdin = bool(re.search(r"stdin|readFileSync\(0", text))
    # With one `JSON.parse` in a script that reads stdin, that is what it parses.
    parsed = re.search(r"\b([\w$]{1,40})(?:: \w+)? = JSON\.parse\(", text)
    holder = parsed[1] if parsed and code.reads_stdin and text.count("JSON.parse") == 1 else None
    blocks: list[int] = []
    catches, is_catch = set(), False
    for step in re.finditer(_STEP, text):
        block = tuple(blocks[:_MAX_DEPTH])
        is_step = step["print"] or step["status"] is not None
        if is_step and re.search(_BARE_BRANCH, text[max(step.start() - 200, 0) : step.start()]):
            block += (step.start(),)
        if step["catch"]:
            is_catch = True
        elif step["brace"] == "{":
            blocks.append(step.start())
            if is_catch:
                catches.add(step.start())
            is_catch = False
        elif step["brace"]:
            del blocks[-1:]
        elif step["status"] is not None:
            status = int(step["status"]) if step["status"] else None
            code.exits.append(Exit(status, *step.span(), block, on_error=not catches.isdisjoint(block)))
        elif step["variable"]:
            code.variables.append(Variable(step["variable"], *step.span(), True))
        elif step["print"]:
            rest = text[step.end() : step.end() + 2000]
            words = re.match(STRING, rest)
            data = read_object(rest) if step["dump"] else None
            to_stderr = step["print"] not in ("console.log", "process.stdout.write")
            end = step.end() + len(rest.partition(");")[0])
            code.prints.append(Print(words[0][1:-1] if words else "", step.start(), end, block, to_stderr, data))
        elif holder and step["holder"] == holder:
            code.fields.append(Field(step["field"].replace("?", ""), *step.span("field")))
