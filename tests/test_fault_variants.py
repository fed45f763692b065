"""Less usual forms of the faults in instruction files and in other hosts' agents, each beside its harmless twin."""

import json

import pytest

from support import findings

GUIDE = "# Testing\n\nName each test after the behaviour it checks.\n"
TREE = {
    ".git/HEAD": "",
    **dict.fromkeys(("docs/testing.md", "app/core/README.md"), GUIDE),
    **dict.fromkeys(("Makefile", "src/a.ts"), ""),
}
RULE, OPENCODE, COPILOT = ".claude/rules/api.md", ".opencode/agents/finder.md", ".github/agents/finder.agent.md"
CODEX_AGENT = 'name = "finder"\ndescription = "Finds call sites."\ndeveloper_instructions = "List them."\n'


def cases(*rows):
    return pytest.mark.parametrize(("given", "expected"), rows, ids=lambda value: ascii(value)[:50])


def drawn(project, files):
    """The errors and warnings, as `rule` and `rule?`."""
    project(TREE | files)
    marks = {"error": "", "warning": "?"}
    return " ".join(each["rule"] + marks[each["severity"]] for each in findings() if each["severity"] in marks)


def finder(header="", body="List them."):
    return f"---\nname: finder\ndescription: Finds call sites. Use before a rename.\n{header}\n---\n{body}\n"


def prompted(prompt):
    return {"opencode.json": json.dumps({"agent": {"finder": {"description": "Finds.", "prompt": prompt}}})}


@cases(
    ("@[docs/testing.md]", "dead-import"),
    ("@{docs/testing.md}", "dead-import"),
    ("@`docs/testing.md`", "dead-import"),
    ("@[testing](docs/testing.md)", "dead-import"),
    ("See [the guide](@docs/testing.md).", "import-not-followed?"),
    ("<!-- [the guide](@docs/testing.md) -->", ""),
    ("Targets are listed there (see @Makefile)", "import-not-followed?"),
    ("@src/", "import-not-followed?"),
    ("@src/*.ts", "import-not-followed?"),
    ("- @src/* is the alias for the sources", ""),
    ("The package @app/core holds the model.", ""),
    ("@notes.txt", "import-missing?"),
    ("@./docs/gone", "import-missing?"),
    ("@chart.js", ""),
    ("@alice.smith", ""),
)
def test_an_at_word(project, given, expected):
    assert drawn(project, {"CLAUDE.md": f"# Orchard\n\n{given}\n"}) == expected


@cases(
    ("Conventions: @docs/testing.md", "import-not-supported?"),
    ("Follow the rules in @docs/testing.md closely.", "import-not-supported?"),
    ("First read @docs/testing.md with care.", ""),
    ("Start from @src/a.ts and work outwards.", ""),
)
def test_an_at_word_in_an_agents_prompt(project, given, expected):
    assert drawn(project, {".claude/agents/finder.md": finder("tools: Read", given)}) == expected


@cases(
    ({"AGENTS.md": "@/docs/testing.md\n"}, "import-not-followed?"),
    ({"AGENTS.md": "Look at @docs/testing, then start.\n"}, ""),
    ({"AGENT.md": GUIDE}, "instructions-misnamed?"),
    ({"AGENT.md": GUIDE, "CLAUDE.md": GUIDE}, ""),
    ({".claude/instructions.md": GUIDE}, "instructions-misnamed?"),
    ({".claude/instructions.md": GUIDE, "CLAUDE.md": "@.claude/instructions.md\n"}, ""),
    ({"web/claude.md": GUIDE, "web/package.json": "{}"}, "instructions-misnamed?"),
    ({"docs/claude.md": GUIDE, "CLAUDE.md": GUIDE}, ""),
    ({"CLAUDE.md": GUIDE, "docs/AGENTS.md": GUIDE}, ""),
    ({"CLAUDE.md": GUIDE, "AGENTS.md": GUIDE, "api/AGENTS.md": GUIDE}, ""),
    ({"api/AGENTS.md": GUIDE * 2000}, "instructions-cut?"),
    ({"CLAUDE.md": f"---\nNote: never push to main.\nRun the tests first.\n---\n{GUIDE}"}, "text-taken-for-header"),
    ({"CLAUDE.md": f"---\nTitle: Orchard\nOwners:\n- platform\n---\n{GUIDE}"}, ""),
    ({RULE: f"---\nscope: src/**\n---\n{GUIDE}"}, "rule-scope-key-ignored?"),
    ({RULE: f"---\nscope: global\n---\n{GUIDE}"}, ""),
    ({RULE: f"```yaml\n---\npaths: src/**\n---\n```\n{GUIDE}"}, "rule-scope-lost"),
)
def test_an_instruction_file(project, given, expected):
    assert drawn(project, given) == expected


@cases(
    ('bash:\n    "git push:*": deny', "deny-matches-nothing"),
    ('bash:\n    "*": deny\n    "git push:*": deny', ""),
    ('bash:\n    "npm run deploy:*": deny', ""),
    ('"Bash(rm *)": deny', "deny-matches-nothing"),
    ("read: allow\n  grep: allow", "tools-only-add?"),
    ('"*": deny\n  read: allow', ""),
)
def test_an_opencode_permission(project, given, expected):
    assert drawn(project, {OPENCODE: finder(f"permission:\n  {given}")}) == expected


@cases(
    (prompted("{path:./docs/testing.md}"), "prompt-not-read"),
    (prompted("./prompts/finder"), "prompt-not-read"),
    (prompted("{file:./docs/testing.md}"), ""),
    ({COPILOT: finder("permission:\n  edit: deny")}, "unsupported-key?"),
    ({COPILOT: finder("readonly: true")}, "unsupported-key?"),
    ({COPILOT: finder("readonly: true\ntools: [read]")}, ""),
    ({".gemini/agents/finder.md": finder("model: google/gemini-2.5-pro")}, "invalid-model"),
    ({".gemini/finder.md": finder()}, "agent-not-discovered"),
    ({".opencode/finder.md": finder()}, "agent-not-discovered"),
    ({".github/finder.agent.md": finder()}, "agent-not-discovered?"),
    ({".codex/finder.toml": CODEX_AGENT}, "agent-not-discovered"),
    ({".gemini/GEMINI.md": finder(), ".gemini/styleguide.md": GUIDE, "CLAUDE.md": GUIDE}, ""),
    ({".codex/finder.toml": CODEX_AGENT, ".codex/config.toml": '[agents.a]\nconfig_file = "finder.toml"\n'}, ""),
    ({".codex/work.toml": '[agents.a]\nname = "a"\ndescription = "Finds."\n', "CLAUDE.md": GUIDE}, ""),
)
def test_another_hosts_agent(project, given, expected):
    assert drawn(project, given) == expected
