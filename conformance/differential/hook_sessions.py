"""Generates a session for the hooks' test: a mode, rules, and calls that each meet a few hooks of their own."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from conformance import Json
from conformance.differential.hook_scripts import PROJECT, Bounds, GeneratedHook, generate

MODES = ["default", "default", "acceptEdits", "dontAsk", "plan", "bypassPermissions"]
RULES = {
    "allow": ["Bash(npm test *)", "Edit(docs/**)", "WebFetch(domain:allowed.example)"],
    "ask": ["Bash(git push *)", "Edit(config/**)", "Read(config/**)", "WebFetch(domain:asked.example)"],
    "deny": ["Bash(curl *)", "Edit(vendor/**)", "Read(secrets/**)", "WebFetch(domain:denied.example)"],
}
# Each `{}` becomes a mark by which a case's hooks know their call.
COMMANDS = [
    *("npm test {}", "git push {}", "curl {}", "make {}", "ls {}", "touch {}", "touch .git/{}", "rm -rf . {}"),
    *("npm test {0} && make {0}", "make {0} && git push {0}", "cd src && git status {}", "cat /etc/{}"),
    *(
        "cat secrets/{}",
        "npm test > {}",
        "npm test {0} > .vscode/{0}",
        "sudo make {}",
        "(make {})",
        "ls /etc/{0} > {0}",
        "(ls {})",
    ),
]
FOLDERS = ["src", "src", "docs", "config", "vendor", "secrets", ".vscode"]
HOSTS = ["allowed", "asked", "denied", "other"]
SKILL, AGENT, SERVER_TOOL = "release", "reviewer", "mcp__notes__search"
ONCE = ["WebFetch", "Skill", "Agent", SERVER_TOOL]
"""No `if` tells their calls apart, so a session has at most one of each."""
READ_FIRST = {"file_path": f"{PROJECT}/src/first.txt"}
FAIL_SECOND = {"file_path": f"{PROJECT}/src/missing.txt"}


class Case(NamedTuple):
    event: str
    tool: str
    input: Json
    hooks: list[GeneratedHook]
    files: Sequence[str] = ()
    """Those that the call, or a rewrite of it, may read."""


class GeneratedSession(NamedTuple):
    mode: str
    rules: dict[str, list[str]]
    cases: list[Case]


def session(random: Random, size: int) -> GeneratedSession:
    """It has `size` hooks. Only those of its last case may end the turn."""
    numbers, unused = count(), list(ONCE)
    rules = {effect: list(listed) for effect, listed in RULES.items()}
    for rule in (f"Skill({SKILL})", f"Agent({AGENT})", SERVER_TOOL):
        rules[random.choice(list(rules))] += random.choice([[], [rule]])
    cases = list(_event_cases(random, numbers)) if size > 20 else []
    ends_with_stop = random.random() < 0.4
    while left := size - sum(len(case.hooks) for case in cases):
        wanted = min(left, random.choice([1, 1, 2, 2, 3, 4]))
        if wanted == left and ends_with_stop:
            cases.append(Case("Stop", "", {}, _hooks(random, numbers, ["Stop"] * wanted, Bounds(may_halt=True))))
        else:
            cases.append(_call_case(random, numbers, wanted, unused, may_halt=wanted == left))
    return GeneratedSession(random.choice(MODES), rules, cases)


def _event_cases(random: Random, numbers: Iterator[int]) -> Iterator[Case]:
    for event, bounds in (("SessionStart", Bounds(may_halt=True)), ("UserPromptSubmit", Bounds(may_block=False))):
        yield Case(event, "", {}, _hooks(random, numbers, [event] * 2, bounds))
    for event, given in (("PostToolUse", READ_FIRST), ("PostToolUseFailure", FAIL_SECOND)):
        hooks = _hooks(random, numbers, [event] * 2, Bounds(may_halt=event == "PostToolUseFailure"))
        yield Case(event, "Read", given, _only_for(hooks, f"Read({given['file_path'].rpartition('/')[2]})"))


def _call_case(random: Random, numbers: Iterator[int], size: int, unused: list[str], *, may_halt: bool) -> Case:
    tool = random.choice(["Bash"] * 5 + ["Write", "Write", "Edit", "Read", *unused])
    mark = f"case{random.getrandbits(32):08x}"
    given, *others = (_input(random, tool, mark) for _ in range(3))
    rewrites = [given, *others, *others, given | {"unknown": 1}, dict(list(given.items())[1:])]
    events = ["PreToolUse"] * size
    if random.random() < 0.4:
        events = sorted(random.choices(["PreToolUse", "PermissionRequest"], k=size), reverse=True)
    hooks = _hooks(random, numbers, events, Bounds(rewrites, may_halt=may_halt))
    if tool in unused:
        unused.remove(tool)
    files = [each["file_path"] for each in (given, *others) if tool == "Read"]
    return Case("PreToolUse", tool, given, _only_for(hooks, tool if tool in ONCE else f"{tool}(*{mark}*)"), files)


def _input(random: Random, tool: str, mark: str) -> Json:
    folder = random.choice([*(f"{PROJECT}/{name}" for name in FOLDERS), "/outside"])
    path = {"file_path": f"{folder}/{mark}.txt"}
    inputs: dict[str, Json] = {
        "Bash": {"command": random.choice(COMMANDS).format(mark)},
        "Read": path,
        "Write": path | {"content": "text"},
        "Edit": path | {"old_string": "", "new_string": "text"},
        "WebFetch": {"url": f"https://{random.choice(HOSTS)}.example/", "prompt": "Summarise."},
        "Skill": {"skill": SKILL},
        "Agent": {"prompt": "PROBE_SUB1", "subagent_type": AGENT, "description": "probe", "run_in_background": False},
    }
    return inputs.get(tool, {"query": mark})


def _hooks(random: Random, numbers: Iterator[int], events: list[str], bounds: Bounds) -> list[GeneratedHook]:
    """Those of one event finish in the order of the list."""
    hooks: list[GeneratedHook] = []
    for event in events:
        rivals = [hook.number for hook in hooks if hook.event == event and _finishes(hook)]
        is_ordered = events.count(event) > 1 and event in ("PreToolUse", "PermissionRequest")
        hooks.append(generate(random, next(numbers), event, rivals if is_ordered else None, bounds))
    return hooks


def _finishes(hook: GeneratedHook) -> bool:
    command = hook.options["command"]
    return "timeout" not in hook.options and "PLUGIN" not in command and not command.startswith("./")


def _only_for(hooks: list[GeneratedHook], condition: str) -> list[GeneratedHook]:
    return [hook._replace(options=hook.options | {"if": condition}) for hook in hooks]
