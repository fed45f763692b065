"""The names and calls of Python's library that bear on a hook's input or answer."""

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.steps import Step
from agentlint.claude.hooks.code.values import Special, Unknown

_EXITS = ("sys.exit", "exit", "quit", "os._exit", "SystemExit")
VALUES = {
    "sys.stdout": Special.STDOUT,
    "sys.stderr": Special.STDERR,
    "sys.stdin": steps.Stdin(),
    "sys.argv": Unknown.FROM_MODE,
    "__name__": "__main__",
    "self": Special.OWN_OBJECT,
    "cls": Special.OWN_OBJECT,
}
# Packages that neither print nor exit.
QUIET_PACKAGES = ("yaml", "dotenv", "requests")


def library_call(name: str, arguments: list[Step], keywords: dict[str, Step], place: tuple[int, int]) -> Step:
    """None for a function that has no bearing on the hook's input or answer."""
    first = arguments[0] if arguments else None
    if name in _EXITS:
        return steps.Quit(first, *place)
    if name == "print":
        text = first if len(arguments) == 1 else steps.Joined([part for each in arguments for part in (each, " ")])
        return steps.Write(text, keywords.get("file", Special.STDOUT), *place)
    if name in ("sys.stdout.write", "sys.stderr.write", "sys.stdout.buffer.write", "sys.stderr.buffer.write"):
        return steps.Write(first, VALUES[name[:10]], *place)
    if name == "json.dump":
        return steps.Write(steps.ToJson(first), arguments[1] if arguments[1:] else keywords.get("fp"), *place)
    if name == "json.dumps":
        return steps.ToJson(first)
    if name in ("sys.stdin.read", "sys.stdin.buffer.read") and not arguments:
        return steps.ReadInput(*place)
    if name in ("json.load", "json.loads"):
        return steps.FromJson(steps.ReadInput(*place) if isinstance(first, steps.Stdin) else first)
    if name == "dict" and not arguments and "*" not in keywords:
        return steps.NewObject(list(keywords.items()))
    if name in ("str", "asyncio.run", "frozenset") and len(arguments) == 1:
        return steps.Joined([first]) if name == "str" else [first]
    if name.endswith((".isatty", ".parse_args", ".parse_known_args")):
        return Unknown.FROM_MODE
    if name.startswith(("subprocess.", "os.exec")) or name in ("os.system", "os.popen"):
        is_captured = name.endswith(("check_output", "popen")) or not {"capture_output", "stdout"}.isdisjoint(keywords)
        program = first.items[0] if isinstance(first, steps.NewList) and first.items else first
        called = program.partition(" ")[0] if isinstance(program, str) else ""
        return steps.Foreign(called, [*arguments, *keywords.values()], not is_captured, name.startswith("os.exec"))
    return None
