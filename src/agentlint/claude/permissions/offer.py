"""The narrowest allow rules that spare a call its prompt."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import tools
from agentlint.claude.permissions import Call, PermissionState, listed
from agentlint.claude.permissions.bash import BashRequest
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.permissions.grammar import MAX_STUDIED
from agentlint.claude.permissions.patterns import CommandPattern
from agentlint.claude.permissions.request import host_of
from agentlint.credentials import mask
from agentlint.project.files import FOLDER, Files

_MAX_RULES = 20


def allowing_rules(caller: Caller, call: Call) -> list[str]:
    """Rules for the project's settings. Each is needed, and together they were seen to work. None if no such do."""
    if len(call.argument) > MAX_STUDIED or caller.session.settings.is_on("allowManagedPermissionRulesOnly"):
        return []
    policy = caller.policy(call)

    def suffice(rules: list[str]) -> bool:
        widened = policy._replace(entries=[*policy.entries, *listed("allow", rules)])
        return caller.decide(call, widened).effect == "allow"

    for candidates in _candidates(call, policy, caller.session.project.files):
        # A rule that holds a credential cannot be shown, and belongs in no file.
        rules = [rule for rule in dict.fromkeys(candidates) if rule and rule == mask(rule)]
        if len(rules) <= _MAX_RULES and suffice(rules):
            for rule in list(rules):
                if suffice(others := [other for other in rules if other != rule]):
                    rules = others
            return rules
    return []


def _candidates(call: Call, policy: PermissionState, files: Files) -> Iterator[list[str | None]]:
    """Sets of rules to try, the more reusable first."""
    if call.tool == "Bash":
        request = BashRequest(call, policy)
        named = [_path_rule(access.path, policy, files, writes=access.writes) for _, access in request.accesses]
        yield [*(_command_rule(form) for part in request.parts for form in part.forms_to_allow[-1:]), *named]
        yield [_command_rule(request.text), *named]
    elif call.names_file:
        yield [_path_rule(call.argument, policy, files, writes=call.tool in tools.WRITING)]
    elif call.tool == "WebFetch":
        yield [f"WebFetch(domain:{host})"] if "*" not in (host := host_of(call.argument)) else []
    elif call.tool == "Skill":
        yield [f"Skill({name})"] if "*" not in (name := call.parameters["skill"]) else []
    elif call.tool not in tools.RUNNING:
        yield [call.tool]


def _command_rule(command: str) -> str | None:
    """None where a star in the command would act as a wildcard."""
    return f"Bash({_escaped(command)})" if CommandPattern(command).is_exact else None


def _path_rule(written: str, policy: PermissionState, files: Files, *, writes: bool) -> str | None:
    """None for a path that would act as a pattern, and for a folder, whose rule would cover all that it holds."""
    path = policy.absolute(written)
    if re.search(r"[*?\[\]\\$]", path) or files.kind(path) == FOLDER or path in (policy.home, "/"):
        return None
    anchors = ((policy.project, "/"), (policy.home, "~/"), ("", "//"))
    folder, anchor = next((pair for pair in anchors if paths.is_within(path, pair[0])), anchors[-1])
    return f"{'Edit' if writes else 'Read'}({anchor}{path[len(folder) :].lstrip('/')})"


def _escaped(command: str) -> str:
    """A backslash before a backslash or a parenthesis would be read as an escape."""
    return re.sub(r"\\(?=[()\\]|$)", r"\\\\", command)
