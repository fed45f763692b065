"""Generates agent files with tool lists in every spelling, denials and memory."""

import json
from random import Random

from agentlint.claude.tools import ALIASES, REPLACED_BY, TOOLS

COMMON = ["Read", "Grep", "Glob", "Bash", "Edit", "Write", "WebFetch", "Agent", "Monitor", "ToolSearch", "Skill"]
SCOPED = [
    *("Bash(git diff *)", "Bash(git:*)", "Bash(*)", "Bash()", "Bash (ls)", "Bash(a (b) c)", "Bash(ls", "Bash(a)b"),
    *("Read(src/**)", "Edit(docs/*)", "Agent(a, b)", "Task(a)", "WebFetch(domain:example.com)", "Skill(a)", "(Read)"),
]
WRONG = [
    *("read", "BASH", "Grpe", "git", "all", "none", "inherit", "*", "Web*", "!Bash", "Read;Grep", "Read|Edit"),
    *("`Read`", "Write.", "Read/Write", "'Edit'", "-", "search", "*(x)"),
]
MCP = [
    *("mcp__notes", "mcp__notes__*", "mcp__notes__search", "mcp__notes__delete_note", "mcp__notes__delete_*"),
    *("mcp__my_db__query", "mcp__my.db__query", "mcp__my_db", "mcp__Notes", "mcp__*", "mcp__*__search", "mcp__notes__"),
    *("mcp__plugin_kit_docs", "mcp__plugin_kit_docs__look-up", "mcp__docs", "mcp__notes__search(x)", "mcp__notes(x)"),
]
NOT_LISTS = ["", "null", '""', "[]", "true", "false", "3", "{Read: true}", '"*"', "[3, Read]", "[[Read]]", '" "', ","]
OTHER_LINES = [
    *("memory: project", "memory: user", "memory: local", "memory: Project", "memory: true", "model: haiku"),
    *(
        "permissionMode: plan",
        "permissionMode: dontAsk",
        "allowed-tools: Read",
        "disallowed-tools: Bash",
        "Tools: Read",
    ),
    *("hint: [a] [b]", "note: use when: asked", "# --- tools", "maxTurns: 3", "tools: Read"),
]


def agent(random: Random, name: str) -> str:
    lines = random.choices(OTHER_LINES, k=random.choice([0, 1, 1, 2]))
    for key, chance in (("tools", 0.8), ("disallowedTools", 0.45)):
        if random.random() < chance:
            lines.append(f"{key}: {random.choice(NOT_LISTS) if random.random() < 0.1 else _list(random)}")
    random.shuffle(lines)
    text = "\n".join(["---", f"name: {name}", "description: Helps.", *lines, "---", "Say done.", ""])
    return text.replace("\n", "\r\n") if random.random() < 0.1 else text


def _list(random: Random) -> str:
    pools = [COMMON, sorted(TOOLS), [*ALIASES, *REPLACED_BY], SCOPED, WRONG, MCP]
    names = [random.choice(pool) for pool in random.choices(pools, [10, 3, 1, 2, 2, 3], k=random.randint(1, 5))]
    commas = ", ".join(names)
    return random.choice(
        [
            *(commas, commas, ",".join(names), " ".join(names), f"{commas},", f"{commas} # never Bash"),
            *(f"[{commas}]", json.dumps(names), json.dumps(commas), json.dumps([commas]), f'"[{commas}]"'),
            *("".join(f"\n{indent}- {name}" for name in names) for indent in ("", "  ", "\t")),
            *(opener + "".join(f"\n  {name}{end}" for name in names) for opener, end in ((">", ","), ("|", ""))),
        ]
    )
