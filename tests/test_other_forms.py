"""Known kinds of fault in other languages, events and phrasings, each beside working forms that resemble it."""

import pytest

from hook_support import GUARD, ROOT, in_settings, on, with_script
from support import agent, loud_rules

DENY = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
DISCARDED = "guard-decision-discarded"
KIT = {"kit/.claude-plugin/plugin.json": {"name": "kit"}}
LOGGER = 'log = logging.getLogger("guard")\nhandler = logging.StreamHandler(sys.stdout)\n'


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        ('logging.basicConfig(stream=sys.stdout, level=logging.INFO)\nlogging.info("checking")', [DISCARDED]),
        ('logging.basicConfig(handlers=[logging.StreamHandler(sys.stdout)])\nlogging.error("bad")', [DISCARDED]),
        (LOGGER + 'log.addHandler(handler)\nlog.setLevel("DEBUG")\nlog.debug("checking")', [DISCARDED]),
        (LOGGER + 'log.warning("checking")', []),
        (LOGGER + 'if "-v" in sys.argv:\n    log.addHandler(handler)\nlog.warning("checking")', []),
        (LOGGER + 'log.addHandler(handler)\nlog.setLevel(10 if sys.argv[1:] else 40)\nlog.warning("checking")', []),
        ('logging.basicConfig(stream=sys.stdout)\nlogging.info("checking")', []),
        ('logging.basicConfig(level=logging.INFO)\nlogging.info("checking")\nsys.stdout.flush()', []),
    ],
)
def test_logging_before_an_answer(project, lines, rules):
    project(with_script("a.py", f"import json, logging, sys\n{lines}\nprint(json.dumps({DENY}))\n"))
    assert loud_rules() == rules


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (f"echo checking | tee -a log\necho '{DENY}'", [DISCARDED]),
        (f"echo checking | tee -a log >&2\necho '{DENY}'", []),
        (f"echo '{DENY}' | tee -a log", []),
        ("echo 'Tags are made by the release job.' | tee /dev/stderr\nexit 2", ["hook-opens-stream"]),
    ],
)
def test_tee_prints_too(project, text, rules):
    project(with_script("a.sh", text))
    assert loud_rules() == rules


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        ("Cannot read the list, blocking to be safe.", ["guard-exits-1"]),
        ("No list; failing closed", ["guard-exits-1"]),
        ("No list, not blocking", []),
        ("Error in the push-blocking hook", []),
    ],
)
def test_failing_closed_with_1(project, words, rules):
    project(with_script("a.py", f'import sys\ntry:\n    open("list")\nexcept OSError:\n    sys.exit("{words}")\n'))
    assert loud_rules() == rules


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ('echo "This team rebases and never merges." >&2; exit 2', ["hook-message-lost"]),
        ('[ -f .env ] || { echo "You should copy the sample first." >&2; exit 2; }', []),
    ],
)
def test_exit_2_tells_the_model_nothing_at_the_start(project, text, rules):
    project(with_script("a.sh", text, "SessionStart", None))
    assert loud_rules() == rules


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ('JSON.parse(require("fs").readFileSync(0));', ["hook-script-cannot-load"]),
        ('function main() { const fs = require("fs"); }\nmain();', ["hook-script-cannot-load"]),
        ('const fs = typeof require === "function" ? require("fs") : await import("fs");', []),
    ],
)
def test_require_anywhere_in_a_module(project, text, rules):
    project({**with_script("a.js", text), "package.json": {"type": "module"}})
    assert loud_rules() == rules


@pytest.mark.parametrize(
    ("others", "settings", "rules"),
    [({}, {}, ["hook-needs-package"]), ({"pyproject.toml": ""}, {}, []), ({}, {"env": {"PYTHONPATH": "."}}, [])],
)
def test_import_from_the_root(project, others, settings, rules):
    hook = in_settings(on(handler=f"python3 {ROOT}/tools/a.py"), **settings)
    project({**hook, "tools/a.py": "from tools.words import WORDS\n", "tools/words.py": "WORDS = []\n", **others})
    assert [rule for rule in loud_rules() if rule.startswith("hook")] == rules


@pytest.mark.parametrize("line", ["path = guards", "path=guards", 'Path = "guards" # ours', "path = guards/\r"])
def test_script_in_a_submodule(project, line):
    project(in_settings(on(handler=f"sh {ROOT}/guards/a.sh")) | {"other.sh": GUARD})
    assert loud_rules()
    project({".gitmodules": f'[submodule "guards"]\n\t{line}\n'})
    assert loud_rules() == []


@pytest.mark.parametrize(
    ("start", "rules"),
    [
        ("${CLAUDE_PLUGIN_DIR}", ["skill-variable-literal"]),
        ("${CLAUDE_PLUGIN_ROOT:-.}", ["skill-variable-literal"]),
        ("${CLAUDE_PLUGIN_ROOT:-$HOME/kit}", []),
        ("${CLAUDE_CONFIG_DIR}", []),
    ],
)
def test_plugins_folder_in_a_skill(project, start, rules):
    project({**KIT, "kit/run.sh": "", "kit/skills/finder/SKILL.md": agent(body=f'```sh\nsh "{start}/run.sh"\n```\n')})
    assert loud_rules() == rules


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("Call the Agent tool with `subagent_type` set to `finder`.", ["called-agent-not-found"]),
        ("Set subagent_type to `kit:finder`.", []),
        ("Set subagent_type to finder", []),
    ],
)
def test_spawn_in_words(project, body, rules):
    project({**KIT, "kit/agents/finder.md": agent(), "kit/skills/go/SKILL.md": agent(name="go", body=body)})
    assert loud_rules() == rules


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("The caller will use the Edit tool.", []),
        ("If the user asks, use the Edit tool.", ["prompt-needs-missing-tool"]),
    ],
)
def test_tool_that_another_uses(project, body, rules):
    project({".claude/agents/finder.md": agent("tools: Read", body=body)})
    assert loud_rules() == rules


@pytest.mark.parametrize(
    ("folder", "is_loud"), [("backup-2024", False), ("tests/data/bad", False), ("backup", True), ("data/api", True)]
)
def test_project_that_is_put_aside(project, folder, is_loud):
    project({f"{folder}/.claude/skills/finder.md": agent()})
    assert bool(loud_rules()) == is_loud


def test_import_from_a_submodule(project):
    project({"CLAUDE.md": "@guards/notes.md\n"})
    assert loud_rules() == ["import-missing"]
    project({".gitmodules": '[submodule "guards"]\n\tpath=guards\n'})
    assert loud_rules() == []
