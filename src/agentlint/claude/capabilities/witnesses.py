"""Calls that stand for all that a permission rule matches.

Each wildcard is filled with a letter that no rule holds. Only another wildcard matches that, so a rule that matches
such a call matches the call with any other text in its place.
"""

import re
import shlex
from collections.abc import Iterable, Iterator

from agentlint.claude import facts
from agentlint.claude.permissions import Call, PermissionEntry
from agentlint.claude.permissions.paths import anchored
from agentlint.claude.permissions.patterns import CommandPattern

PROJECT = "/~/work/project"
_FOLDERS = {"//": "", "~/": "/~", "/": PROJECT, "": PROJECT}
_DEPTHS = (0, 1, 2, 9)
_FIRST_IDEOGRAPH = 0x4E00


def unused_letter(entries: Iterable[PermissionEntry]) -> str:
    used = {letter for entry in entries for letter in entry.rule.text}
    return next(chr(point) for point in range(_FIRST_IDEOGRAPH, 0x110000) if chr(point) not in used)


def is_generic(entry: PermissionEntry) -> bool:
    """False for a path with `?` or a class, which may match the letter and not what it stands for."""
    return entry.rule.tool not in ("Read", "Edit") or not re.search(r"[?\[]", entry.rule.pattern)


def witnesses(entry: PermissionEntry, letter: str) -> Iterator[Call]:
    """The plainest comes first. There is none for a rule on a parameter."""
    rule = entry.rule
    if rule.is_whole_tool:
        yield from _of_tool(rule.tool, letter)
    elif rule.tool == "Bash":
        yield from _of_command(entry, letter)
    elif rule.tool in ("Read", "Edit"):
        yield from _of_path(entry, letter)
    elif rule.tool == "WebFetch":
        host = rule.pattern.removeprefix("domain:").replace("*", letter)
        hosts = (host, f"{letter}.{letter}.{host}") if host.partition(".")[0] == letter else (host,)
        yield from (Call("WebFetch", f"https://{each}/") for each in hosts)
    elif rule.tool == "Skill" and not (rule.parameter and rule.parameter[0] in ("skill", "args")):
        yield Call("Skill", re.sub(r"[ :]\*$", letter, rule.pattern), grants_tools=True)
    elif rule.tool == "Agent" and (
        entry.effect == "allow" or not rule.parameter or rule.parameter[0] not in _agent_inputs()
    ):
        yield Call("Agent", rule.pattern)


def _agent_inputs() -> list[str]:
    return list(facts.load("permissions")["parameters"]["Agent"])


def _of_tool(name: str, letter: str) -> Iterator[Call]:
    tool = name.replace("*", letter)
    if tool.startswith("mcp__") and tool.count("__") == 1:
        tool += f"__{letter}"
    if Call(tool).names_file:
        yield from (Call(tool, f"{folder}/{letter}") for folder in (PROJECT, f"{PROJECT}/{letter}", "", f"/{letter}"))
    elif tool == "Bash":
        yield from (Call(tool, line) for line in (letter, f"{letter} {letter}", f"({letter}; {letter})"))
    elif tool == "WebFetch":
        yield Call(tool, f"https://{letter}.{letter}/")
    else:
        yield Call(tool, letter if tool in ("Agent", "Skill", "WebSearch") else "", grants_tools=True)


def _of_command(entry: PermissionEntry, letter: str) -> Iterator[Call]:
    pattern, known = CommandPattern(entry.rule.pattern), facts.load("permissions")
    for form in pattern.forms or [[entry.rule.pattern]]:
        line = letter.join(form)
        yield Call("Bash", line)
        program = line.partition(" ")[0]
        only_reads = program in known["read_only"]["always"] and program not in known["commands"]["no_globs"]
        # A command that is read-only with this argument may not be with another. Behind `nice` only a rule allows it.
        if entry.effect == "allow" and len(form) > 1 and not only_reads and "=" not in program:
            yield Call("Bash", f"nice {line}")


def _of_path(entry: PermissionEntry, letter: str) -> Iterator[Call]:
    anchor, pattern = anchored(entry)
    if not pattern:
        return
    is_folder = pattern.endswith("/") or entry.rule.pattern.endswith("/**")
    pattern = pattern.rstrip("/")
    pattern = pattern.lstrip("/") if "/" in pattern else f"**/{pattern}"
    forms = dict.fromkeys(pattern.replace("**/", "*/" * depth) for depth in _DEPTHS)
    for form in forms:
        name = re.sub(r"\\(.)|\*+|\?|\[([^\]!^])[^\]]{0,99}\]", lambda found: found[1] or found[2] or letter, form)
        path = f"{_FOLDERS[anchor]}/{name}"
        for each in [f"{path}/{letter}"] if is_folder else [path, f"{path}/{letter}"]:
            if entry.rule.tool == "Edit":
                yield from (Call("Edit", each), Call("Write", each))
            if entry.rule.tool == "Read" or entry.effect == "allow":
                yield Call("Read", each)
            if entry.rule.tool == "Edit" and entry.effect != "allow":
                yield Call("NotebookEdit", each)
            if entry.effect == "deny":
                yield Call("Bash", f"{'cat' if entry.rule.tool == 'Read' else 'tee'} {shlex.quote(each)}")
