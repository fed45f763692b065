"""Python and JavaScript within a shell script: after `-c` or `-e`, or in a here-document."""

import re
from importlib import import_module

from agentlint.claude import facts
from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.parts import Code
from agentlint.claude.hooks.code.values import HOLE
from agentlint.claude.launch import program
from agentlint.syntax.shell import Command

_FLAGS = {"python": "-c", "javascript": "-e"}


def embedded_program(code: Code, command: Command) -> steps.Function | None:
    """None unless the command runs one that can be followed."""
    language = facts.load("hooks")["interpreters"].get(program(command.name or ""))
    found = _text_and_start(code, command, _FLAGS[language]) if language in _FLAGS else None
    if not found:
        return None
    text, start = found
    # The padding makes its offsets those of the script.
    inner = Code(f"{'#' if language == 'python' else ' ':<{start - 1}}\n{text}", language)
    import_module(f"agentlint.claude.hooks.code.{language}").read(inner)
    if not inner.is_followed:
        return None
    code.reads_stdin = code.reads_stdin or inner.reads_stdin
    return steps.Function([], inner.steps, set(re.findall(r"\w+", text)))


def _text_and_start(code: Code, command: Command, flag: str) -> tuple[str, int] | None:
    words = command.words
    if len(words) > 2 and words[1].value == flag:
        text = words[2].value
        for token in words[2].computed:
            text = text.replace(token.text, HOLE * len(token.text))
        return text, words[2].start + 1
    document = next((each for each in command.redirects if each.body and not each.descriptor), None)
    if not document or any(word.value != "-" for word in words[1:2]):
        return None
    is_literal = document.target and re.search(r"""["'\\]""", document.target.text)
    text = (
        document.body
        if is_literal
        else re.sub(r"\$\w+|\$\{[^}\n]*\}|\$\(.*\)", lambda match: HOLE * len(match[0]), document.body)
    )
    return text, code.text.find(document.body, document.start)
