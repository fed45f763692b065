"""A call and lists of rules as they are typed on a command line."""

import json
import posixpath
import re
from collections.abc import Iterable
from typing import Any

from agentlint import UserError
from agentlint.claude import tools
from agentlint.claude.permissions.grammar import parse, rejection
from agentlint.claude.permissions.policy import Call, Effect, PermissionEntry
from agentlint.claude.permissions.request import host_of
from agentlint.finding import code
from agentlint.source import Source
from agentlint.syntax.node import Tree

_NEEDS = {"Bash": "a command", "WebFetch": "a URL", "Agent": "an agent's name", "Skill": "a skill's name"}


def read_call(text: str, folder: str) -> Call:
    """A relative file path counts from `folder`."""
    parts = re.fullmatch(r"([\w-]+)(?:\((.*)\))?", text.strip(), re.DOTALL)
    if not parts:
        raise UserError(f"{code(text)} is not a call; write `Tool(argument)`, such as 'Bash(git push)'")
    name, argument = parts.groups("")
    standing, tool = tools.judge(name)
    if standing not in (tools.Standing.TOOL, tools.Standing.MCP, tools.Standing.UNFAMILIAR):
        raise UserError(f"{code(name)} is not a tool" + (f"; did you mean {code(tool)}?" if tool else ""))
    if standing is tools.Standing.MCP and name.count("__") < 2:
        raise UserError(f"{code(name)} is a server; name one of its tools, as in {code(f'{name}__TOOL')}")
    call = Call(tool or name, argument)
    needed = "a path" if call.names_file else _NEEDS.get(call.tool)
    if needed and not argument.strip():
        raise UserError(f"a call of {call.tool} needs {needed} in parentheses")
    if call.tool == "WebFetch" and not host_of(argument):
        raise UserError(f"{code(argument)} is not a URL such as https://example.com/")
    is_relative = call.names_file and not re.match(r"~(/|$)|[A-Za-z]:/", argument)
    return call._replace(argument=posixpath.join(f"{folder}/", argument)) if is_relative else call


def read_fields(text: str) -> dict[str, Any]:
    """The value of `--input`."""
    try:
        fields = json.loads(text, parse_constant=int)  # JSON has no `NaN`, and `int` rejects it.
    except (ValueError, RecursionError) as error:
        raise UserError(f"--input: {code(text)} is not JSON") from error
    if not isinstance(fields, dict):
        raise UserError('--input: write a JSON object, such as \'{"content": "text"}\'')
    return fields


def read_rules(effect: Effect, values: Iterable[str], option: str) -> list[PermissionEntry]:
    """Each value is split like a `tools` list, at commas and spaces outside parentheses."""
    listed = tools.entries(Tree(Source(option, b""), list(values)).root)
    entries = [PermissionEntry(parse(item.text), effect, origin=option) for item in listed]
    for entry in entries:
        if flaw := rejection(entry.rule, effect):
            raise UserError(f"{option}: {code(entry.rule.text)} is not a rule: {flaw.reason}")
    return entries
