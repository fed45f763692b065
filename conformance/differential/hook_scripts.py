"""Generates hooks: what each prints, its status and its options. Many answers are nearly valid."""

import json
import shlex
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from conformance import Json

PROJECT = "<project>"
"""Stands for the project's folder in what a hook prints."""

_FLAWS: list[Json] = [
    *({"systemMessage": None}, {"decision": "deny"}, {"continue": "true"}, {"reason": 1}, {"suppressOutput": 0}),
    *({"extra": None}, {"async": False}, {"async": True}, {"permissionDecision": "deny"}, {"continue": True}),
]
_SPECIFIC_FLAWS: list[Json] = [
    *({"permissionDecision": "Deny"}, {"permissionDecision": "block"}, {"additionalContext": ["a"]}, {"extra": 1}),
    *({"updatedInput": None}, {"permissionDecisionReason": None}, {"decision": "block"}, {"continue": False}),
    *({"hookEventName": "Notification"}, {"hookEventName": "SessionEnd"}, {"hookEventName": "pretooluse"}),
]
_UPDATES: list[Any] = [
    [],
    [{"type": "addDirectories", "directories": [], "destination": "session"}],
    [{"type": "addRules", "rules": [{"toolName": "CronList"}], "behavior": "allow", "destination": "session"}],
    [{"type": "addRules", "rules": ["CronList"], "behavior": "allow", "destination": "session"}],
    [{"type": "setMode", "mode": "plan"}],
    {"type": "setMode"},
]
_WRAPPINGS = ["checking\n{}", "{}\ndone", "\ufeff{}", " \n{}\r\n", "{0}\n{0}", "[{}]", '{{"async":true}}\n{}', "{}}}"]


class GeneratedHook(NamedTuple):
    number: int
    event: str
    script: str
    options: Json
    """The handler's fields."""

    @property
    def path(self) -> str:
        return f".claude/hooks/{self.number}.sh"


class Bounds(NamedTuple):
    """What a hook may do without spoiling the rest of its session."""

    rewrites: Sequence[Json] = ()
    may_block: bool = True
    may_halt: bool = False


def generate(random: Random, number: int, event: str, after: list[int] | None, bounds: Bounds) -> GeneratedHook:
    """Each text that it prints is `MSG_<number>_<place>`. Unless `after` is None, it waits for those hooks to end."""
    stdout = _stdout(random, f"MSG_{number}_", event, bounds)
    status = random.choice([0] * 9 + [1, 1, 3] + ([2, 2] if bounds.may_block else []))
    options = _options(random, f".claude/hooks/{number}.sh", bounds)
    lines = [
        # A Stop hook answers only once.
        "grep -q '\"stop_hook_active\":true' && exit 0" if event == "Stop" else "",
        f'echo {number} >> "${{STATE:-/tmp}}/marks"',
        "" if after is None else _waiting(after),
        "printf '%s' " + shlex.quote(stdout).replace(PROJECT, "'\"$CLAUDE_PROJECT_DIR\"'"),
        f"echo MSG_{number}_STDERR >&2" if random.random() < 0.5 else "",
        "sleep 9" if "timeout" in options else "",
        f': > "${{STATE:-/tmp}}/done-{number}"',
        f"exit {status}",
    ]
    return GeneratedHook(number, event, "\n".join(filter(None, lines)) + "\n", options)


def _waiting(after: list[int]) -> str:
    """The last pause also lets those that cannot start fail first."""
    loops = (f'for _ in $(seq 20); do [ -e "${{STATE:-/tmp}}/done-{one}" ] && break; sleep 0.1; done' for one in after)
    return "; ".join([*loops, "sleep 0.2"])


def _options(random: Random, path: str, bounds: Bounds) -> Json:
    forms: list[Json] = [
        {"command": f"sh {path}"},
        {"command": f'sh "$CLAUDE_PROJECT_DIR"/{path}'},
        {"command": "sh", "args": [f"${{CLAUDE_PROJECT_DIR}}/{path}"]},
        {"command": f"sh {path} || true"},
        {"command": f"sh {path} 2>&1"},
        {"command": f"./{path}"},  # It has no run bit.
        {"command": f"sh ${{CLAUDE_PLUGIN_ROOT}}/{path}"},
    ]
    options = {"type": "command", **random.choices(forms, [12, 4, 4, 1, 1, 0.5, 0.5])[0]}
    if bounds.may_block and random.random() < 0.2:
        options["onFailure"] = "block"
    if random.random() < 0.02:
        options["timeout"] = 2
    return options


def _stdout(random: Random, word: str, event: str, bounds: Bounds) -> str:
    if random.random() < 0.15:
        return random.choice(["", f"{word}PLAIN", f"{{{word}PLAIN}}", f'{{"note": "{word}PLAIN"}}\n{{"n": 1}}'])
    data = _top_level(random, word, bounds)
    if random.random() < 0.8:
        specific = {"hookEventName": event, **_specific(random, word, event, bounds)}
        if random.random() < 0.12:
            specific |= random.choice(_SPECIFIC_FLAWS)
        if random.random() < 0.03:
            del specific["hookEventName"]
        data["hookSpecificOutput"] = specific
    if random.random() < 0.12:
        data |= random.choice(_FLAWS)
    text = json.dumps(data, indent=random.choice([None, None, 2]))
    return random.choice(_WRAPPINGS).format(text) if random.random() < 0.1 else text


def _top_level(random: Random, word: str, bounds: Bounds) -> Json:
    data: Json = {key: f"{word}{key.upper()}" for key in ("reason", "systemMessage") if random.random() < 0.4}
    if random.random() < 0.25:
        data["decision"] = random.choice(["approve", "block"]) if bounds.may_block else "approve"
    if bounds.may_halt and random.random() < 0.5:
        data |= {"continue": False, "stopReason": f"{word}STOP"}
    return data


def _specific(random: Random, word: str, event: str, bounds: Bounds) -> Json:
    fields: Json = {"additionalContext": f"{word}CONTEXT"} if random.random() < 0.5 else {}
    rewrite = {"updatedInput": random.choice(bounds.rewrites)} if bounds.rewrites and random.random() < 0.3 else {}
    if event == "PermissionRequest":
        decision: Json = {"behavior": random.choice(["allow"] * 4 + ["deny", "deny", "ask"]), **rewrite}
        if random.random() < 0.6:
            decision["message"] = f"{word}MESSAGE"
        if random.random() < 0.2:
            decision["updatedPermissions"] = random.choice(_UPDATES)
        if bounds.may_halt and random.random() < 0.5:
            decision["interrupt"] = True
        return fields | {"decision": decision}
    if event == "PreToolUse" and random.random() < 0.75:
        choices = ["allow", "allow", "allow", "ask", "ask", "deny"] + (["defer"] if bounds.may_halt else [])
        fields["permissionDecision"] = random.choice(choices)
        if random.random() < 0.6:
            fields["permissionDecisionReason"] = f"{word}WHY"
    return fields | rewrite
