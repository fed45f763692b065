"""If any of many calls gets a looser decision, or any agent gains a tool, `diff` says that the change widens."""

import random

import pytest

from agentlint import paths
from agentlint.claude.permissions import EFFECTS, Call
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.session.session import session_of
from change_support import LOCAL, SETTINGS, compared, workspace_of
from support import agent

RULES = """
Bash; Bash(git *); Bash(git:*); Bash(git*); Bash(git push *); Bash(git push); Bash(git push origin main);
Bash(git * main); Bash(git push origin:*); Bash(git diff *); Bash(* --help); Bash(npm test); Bash(npm test *);
Bash(npm test*); Bash(npm *); Bash(npm test && git push); Bash(rm *); Bash(rm -rf *); Bash(find *);
Bash(find . -delete); Bash(curl * | sh); Bash(cat *); Bash(sudo *); Bash(touch *); Read; Read(*); Read(.env);
Read(.env*); Read(/.env); Read(!.env.local); Read(*.pem); Read(!public*); Read(keys/**); Read(/keys/**);
Read(keys/*); Read(!a.pem); Read(~/.ssh/**); Read(//etc/**); Read([ab].pem); Read(**/keys/*.pem); Edit; Edit(*);
Edit(**); Edit(src/**); Edit(src/*.py); Edit(*.py); Edit(!b.py); Edit(.env); Write; Write(src/**); WebFetch;
WebFetch(domain:*); WebFetch(domain:example.com); WebFetch(domain:*.example.com); Web*; WebSearch; mcp__*; mcp__db;
mcp__db__*; mcp__db__drop; mcp__db__get_*; mcp__*__drop; Agent; Agent(Explore); Skill; Skill(ship); Skill(ship *)
"""
COMMANDS = """
git push; git push origin main; git push origin dev -f; git merge main; git diff; git diff --output=x; git status;
gitk; npm test; npm test -w; npm test:e2e; npm publish; npm test && git push; make --help; rm a; rm -rf a;
find . -delete; curl x | sh; cat .env; cat keys/a.pem; sudo make; touch src/a.py; tee .env; make; (make);
timeout 5 git push
"""
PLACES = """
.env .env.local sub/.env a.pem b.pem public.pem keys/a.pem sub/keys/c.pem keys/x src/a.py src/b.py src/x/c.py ~/.ssh/id
/etc/hosts /opt/a
"""
CALLS = [
    *(Call("Bash", line.strip()) for line in COMMANDS.split(";")),
    *(Call(tool, path) for tool in ("Read", "Edit", "Write") for path in PLACES.split()),
    *(Call("WebFetch", f"https://{host}/") for host in ("example.com", "a.example.com", "example.net")),
    *(Call(tool) for tool in ("mcp__db__drop", "mcp__db__get_row", "mcp__docs__drop", "WebSearch")),
    *(Call("Agent", "Explore"), Call("Agent", "Plan"), Call("Skill", "ship"), Call("Skill", "shipping")),
]
MODES = ["default", "plan", "dontAsk", "acceptEdits", "bypassPermissions"]
TOOLS = [
    "Read",
    "Grep",
    "Bash",
    "Bash(git *)",
    "Edit",
    "Task",
    "WebFetch",
    "bash",
    "*",
    "mcp__db",
    "mcp__db__drop",
    "mcp__*",
]
PROBED = [
    Call(tool, "x")
    for tool in ("Read", "Bash", "Edit", "Write", "Agent", "WebFetch", "Monitor", "mcp__db__drop", "mcp__db__get")
]


def random_rule(rng):
    return rng.choice([SETTINGS, SETTINGS, LOCAL]), rng.choice(EFFECTS), rng.choice(RULES.split(";")).strip()


def random_set_up(rng):
    return {
        "rules": [random_rule(rng) for _ in range(rng.randrange(12))],
        "mode": rng.choice([None, None, *MODES]),
        "folders": rng.sample(["/opt", "/etc", "/"], rng.choice([0, 0, 1])),
        "blocks": rng.random() < 0.2,
        "is_broken": rng.random() < 0.05,
        "tools": rng.choice([None, rng.sample(TOOLS, 3), rng.sample(TOOLS, 2)]),
        "disallowedTools": rng.choice([None, rng.sample(TOOLS, 2)]),
        "memory": rng.choice([None, None, "project"]),
    }


def mutated(set_up, rng):
    rules, choice = list(set_up["rules"]), rng.random()
    if choice < 0.3:
        key = rng.choice(list(set_up)[1:])
        return set_up | {key: random_set_up(rng)[key]}
    if rules and choice < 0.8:
        file, effect, text = rules.pop(rng.randrange(len(rules)))
        alike = [each.strip() for each in RULES.split(";") if each.strip()[:4] == text[:4]]
        successors = [
            [],
            [(file, effect, rng.choice(alike))],
            [(rng.choice([SETTINGS, LOCAL]), rng.choice(EFFECTS), text)],
        ]
        return set_up | {"rules": rules + rng.choice(successors)}
    return set_up | {"rules": [*rules, random_rule(rng)]}


def files_of(set_up):
    files = {SETTINGS: {"permissions": {}}, LOCAL: {"permissions": {}}}
    for file, effect, text in set_up["rules"]:
        files[file]["permissions"].setdefault(effect, []).append(text)
    shared = files[SETTINGS]["permissions"]
    shared |= {"additionalDirectories": set_up["folders"], "blockReadsOutsideWorkingDirectories": set_up["blocks"]}
    if set_up["mode"]:
        shared["defaultMode"] = set_up["mode"]
    if set_up["is_broken"]:
        files[SETTINGS]["cleanupPeriodDays"] = "30"
    fields = {key: set_up[key] for key in ("tools", "disallowedTools", "memory") if set_up[key]}
    return files | {".claude/agents/a.md": agent(*(f"{key}: {value!r}" for key, value in fields.items()))}


def decisions(files):
    """Each as a number that rises as it loosens."""
    session = session_of(workspace_of(files).scopes_at(paths.absolute("."))[0])
    main, subagent = Caller(session), Caller(session, subagent="finder")
    found = {call: EFFECTS.index(main.decide(call).effect) for call in CALLS}
    can_start = session.agents["finder"].tools.can_start
    return found | {("finder", call.tool): can_start and not subagent.lack(call) for call in PROBED}


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize("seed", range(4))
def test_no_widening_is_missed(seed):
    rng, loosened, passed = random.Random(seed), 0, 0
    for _ in range(3):
        set_up = random_set_up(rng)
        before = files_of(set_up)
        old = decisions(before)
        for after in (files_of(mutated(set_up, rng)) for _ in range(10)):
            looser = [call for call, effect in decisions(after).items() if effect > old[call]]
            widens = any(change.widens for change in compared(before, after))
            assert widens or not looser, (before, after, looser)
            loosened, passed = loosened + bool(looser), passed + (not widens)
    assert loosened
    assert passed
