"""Starts the command handlers that fire, with the input, variables and timeout that Claude Code gives them."""

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from typing import Any

from agentlint.claude import facts
from agentlint.claude.hooks.answers import HookOutput, read_answer
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.owner import OwnerKind
from agentlint.claude.trace.conversation import Conversation
from agentlint.claude.trace.events import shape_of_event
from agentlint.claude.trace.processes import Ending, ProcessPlan, run_all
from agentlint.claude.trace.roster import Step
from agentlint.claude.user.state import user_state
from agentlint.paths import parent
from agentlint.syntax.node import Node

_PLACEHOLDER = r"\$\{(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|CLAUDE_PLUGIN_DATA|user_config\.[^}]+)\}"
# When agentlint itself runs under Claude Code, these are set for another hook's sake.
_NOT_INHERITED = ("CLAUDE_PLUGIN_", "CLAUDE_ENV_FILE", "CLAUDE_EFFORT")


class _RefusedError(Exception):
    """Claude Code does not start the handler."""


def run_steps(conversation: Conversation, steps: Sequence[Step], payload: Mapping[str, Any]) -> list[Step]:
    """The steps with their output and answers, in the order of finishing."""
    plans: list[tuple[Step, ProcessPlan]] = []
    done = []
    for step in steps:
        try:
            plans.append((step, _plan(conversation, step)))
        except _RefusedError as error:
            done.append(_answered(step, Ending(0, HookOutput(status=None, failure=f"it is not started: {error}"))))
    line = json.dumps(payload, ensure_ascii=False, separators=(",", ":")) + "\n"
    folder = conversation.caller.session.project.root
    endings = run_all([plan for _, plan in plans], folder, line.encode(errors="backslashreplace"))
    return done + [_answered(plans[ending.number][0], ending) for ending in endings]


def _answered(step: Step, ending: Ending) -> Step:
    handler, output = step.handler, ending.output
    if ending.is_cut:
        return step._replace(output=output)
    answer = read_answer(
        step.event, output, handler.command, fails_closed=handler.blocks_on_failure, is_async=handler.is_async
    )
    return step._replace(output=output, answer=answer)


def _plan(conversation: Conversation, step: Step) -> ProcessPlan:
    node, shape = step.handler.node, shape_of_event(step.event)
    options = _plugin_options(conversation, step.handler)
    own = _own_variables(conversation, step.handler)
    environment = _environment(conversation, step.event) | own
    environment |= {"CLAUDE_PLUGIN_OPTION_" + re.sub(r"\W", "_", key).upper(): value for key, value in options.items()}
    values = own | {f"user_config.{key}": value for key, value in options.items()}
    timeout = node["timeout"].value if node["timeout"] else shape.timeout or facts.load("payloads")["timeout"]
    return ProcessPlan(_arguments(step.handler, values, environment), environment, timeout)


def _arguments(handler: Handler, values: Mapping[str, str], environment: Mapping[str, str]) -> list[str]:
    node = handler.node
    words = [node["command"].value, *(item.value for item in node["args"].items)]
    if not words[0]:
        raise _RefusedError("the command is empty")
    for name in re.findall(_PLACEHOLDER, handler.command):
        is_option = name.startswith("user_config.")
        if is_option and handler.owner.plugin and not node["args"]:
            raise _RefusedError(f"`${{{name}}}` is refused in a shell command")
        if name not in values and (handler.owner.plugin or not is_option):
            raise _RefusedError(f"`${{{name}}}` has no value here")
    if node["args"]:
        return [re.sub(_PLACEHOLDER, lambda found: values.get(found[1], found[0]), word) for word in words]
    if node["shell"].text != "powershell":
        return ["/bin/sh", "-c", *words]
    found = (shutil.which(name, path=environment.get("PATH")) for name in ("pwsh", "powershell"))
    if not (program := next(filter(None, found), None)):
        raise _RefusedError("PowerShell is not installed")
    return [program, "-NoProfile", "-NonInteractive", "-Command", *words]


def _environment(conversation: Conversation, event: str) -> dict[str, str]:
    known, has = facts.load("payloads"), shape_of_event(event).has
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
    session = conversation.caller.session
    if session.user:
        environment |= {node.key: _text(node) for node in user_state(session.project.workspace).root["env"].entries}
    environment |= {name: _text(node) for name, node in session.settings.env.items()}
    environment |= known["environment"]
    environment |= {"CLAUDE_CODE_SESSION_ID": conversation.id, "CLAUDE_PID": str(os.getpid())}
    if "model" in has:
        environment["CLAUDE_EFFORT"] = known["model"]["effort"]["level"]
    if "env_file" in has:
        environment["CLAUDE_ENV_FILE"] = conversation.new_file("environment.sh")
    return environment


def _own_variables(conversation: Conversation, handler: Handler) -> dict[str, str]:
    """Those that are placeholders too. A plugin's data folder is new and empty."""
    owner = handler.owner
    variables = {"CLAUDE_PROJECT_DIR": conversation.caller.session.project.root}
    if owner.plugin:
        variables["CLAUDE_PLUGIN_ROOT"] = owner.plugin.root
    elif owner.place is OwnerKind.SKILL and owner.document.name == "SKILL.md":
        variables["CLAUDE_PLUGIN_ROOT"] = parent(owner.document.path)
    if owner.plugin and owner.place is OwnerKind.PLUGIN:
        folder = f"{conversation.scratch}/data-" + re.sub(r"[^\w-]", "-", owner.plugin.name[:100])
        os.makedirs(folder, exist_ok=True)
        variables["CLAUDE_PLUGIN_DATA"] = folder
    return variables


def _plugin_options(conversation: Conversation, handler: Handler) -> dict[str, str]:
    """Those in the settings. Sensitive ones are stored elsewhere, and agentlint never opens that file."""
    plugin = handler.owner.plugin
    configs = reversed(conversation.caller.session.settings.values("pluginConfigs"))
    own = (each for config in configs for each in config.entries if plugin and each.key.split("@")[0] == plugin.name)
    options = (option for each in own for option in each["options"].entries)
    return {option.key: _text(option) for option in options}


def _text(node: Node) -> str:
    return json.dumps(node.value) if node.text is None else node.text
