"""The calls of Node, Bun and Deno that bear on a hook's input or answer."""

from tree_sitter import Node

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.steps import Function, Name, Step
from agentlint.claude.hooks.code.values import Special, Unknown

_STREAMS = {
    **dict.fromkeys(("console.log", "console.info", "console.debug", "process.stdout.write"), Special.STDOUT),
    **dict.fromkeys(("console.error", "console.warn", "process.stderr.write"), Special.STDERR),
}


def library_call(name: str, arguments: list[Step], node: Node) -> Step:
    """None for a function that has no bearing on the hook's input or answer."""
    first = arguments[0] if arguments else Special.UNDEFINED
    if name in ("process.exit", "Deno.exit"):
        return steps.Quit(first, *node.byte_range)
    if name in _STREAMS:
        is_one = len(arguments) == 1 or name.endswith("write")
        text = first if is_one else steps.Joined([part for each in arguments for part in (each, " ")])
        written = steps.Write(text, _STREAMS[name], node.start_byte, node.end_byte - 1)
        return [written, *(steps.FunctionCall(each, []) for each in arguments[1:] if isinstance(each, Function))]
    if name.endswith(("writeSync", "writeFileSync")) and first in (1, 2) and arguments[1:]:
        return steps.Write(arguments[1], Special(first), *node.byte_range)
    if name.rstrip("0123456789").endswith("readFileSync") and first in (0, "/dev/stdin"):
        return steps.ReadInput(*node.byte_range)
    if name in ("Bun.stdin.text", "Bun.stdin.json"):
        return steps.FromJson(steps.Stdin()) if name.endswith("json") else steps.Stdin()
    if name == "Set" and isinstance(first, steps.NewList):
        return first
    return {"JSON.stringify": steps.ToJson(first), "JSON.parse": steps.FromJson(first)}.get(name)


def callback(method: steps.Member, arguments: list[Step]) -> Step:
    """The calls of a promise or of stdin, which run their function at a known time. None for any other."""
    if method.key == "then" and arguments:
        return steps.FunctionCall(arguments[0], [method.holder])
    if method.key == "catch" and arguments:
        return steps.Try(method.holder, [steps.FunctionCall(arguments[0], [Unknown.ANY])])
    if method.key in ("on", "once") and len(arguments) == 2 and arguments[0] in ("data", "end", "close", "error"):
        if arguments[0] == "error":
            return [steps.Try(method.holder, [steps.FunctionCall(arguments[1], [Unknown.ANY])])]
        stream = Name("(stream)")
        return [steps.Assign(stream, method.holder), steps.FunctionCall(arguments[1], [stream]), stream]
    return None
