"""Kinds of fault from public bug reports, each beside the working forms that resemble it."""

import pytest

from hook_support import in_plugin, in_settings, on, with_script
from support import agent, as_json, loud, loud_rules

DENY = '{ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny" } }'
CONTEXT = 'console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "SessionStart", %s } }));'
PASTE = """cat <<END
{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "$text"}}
END"""
EMPTY = 'if [ -z "$found" ]; then echo Blocked >&2; exit 2; fi'
STATUS = "if [ $? -ne 0 ]; then echo Blocked >&2; exit 2; fi"
MAYBE = "if [ -f kit.json ]; then\n  tone=dry\nfi\n"
INPUT = "import json, sys\ndata = json.load(sys.stdin)\n"
CATCH = 'try { JSON.parse(require("fs").readFileSync(0)); } catch { console.error("%s"); process.exit(1); }'
ENDS, DISCARDED, NEVER = "hook-ends-early", "invalid-hook-output", "hook-test-never-true"


def assert_draws(project, files, rule):
    project(files)
    assert loud_rules() == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("a.sh", f"set -e\nfound=$(grep OPS)\n{EMPTY}", ENDS),
        ("a.sh", f"set -euo pipefail\nfound=$(grep OPS | head -1)\n{EMPTY}", ENDS),
        ("a.sh", f"set -e\nfound=$(grep OPS | head -1)\n{EMPTY}", None),
        ("a.sh", f"set -e\nfound=$(grep OPS || true)\n{EMPTY}", None),
        ("a.sh", f"set -e\nfound=$(grep OPS) || true\n{EMPTY}", None),
        ("a.sh", f"found=$(grep OPS)\n{EMPTY}", None),
        ("a.sh", f"set -e\nreport=$(make check 2>&1)\n# Refuse if it failed.\n{STATUS}", ENDS),
        ("a.sh", f"set -e\nset +e\nreport=$(make check 2>&1)\n{STATUS}", None),
        ("a.sh", "set -e\nif make -s check; then\n  status=$?\nfi", None),
        ("a.sh", "set -e\nmake -s check || status=$?", None),
        ("a.sh", "set -e\n! make -s check\nstatus=$?", None),
        ("a.sh", f"set -e\ntrue\n{'#' * 200}\ntrue", None),
        ("a.sh", f'set -u\n{MAYBE}echo "$tone" >> log', ENDS),
        ("a.sh", f'set -u\n{MAYBE}echo "${{tone:-}}" >> log', None),
        ("a.sh", f'set -u\ntone=""\n{MAYBE}echo "$tone" >> log', None),
        ("a.sh", f'set -u\n{MAYBE}[ -f kit.json ] && echo "$tone" >> log', None),
        ("a.js", f'console.debug("checking");\nconsole.log(JSON.stringify({DENY}));', "guard-decision-discarded"),
        ("a.js", CATCH % "Bad input; tool call denied", "guard-exits-1"),
        ("a.js", CATCH % "Could not read the blocked list", None),
    ],
)
def test_guards(project, name, text, rule):
    assert_draws(project, with_script(name, text), rule)


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("a.sh", f"text=$(cat guide.md)\n{PASTE}", DISCARDED),
        ("a.sh", f"text=$(git log --oneline -5 2>/dev/null)\n{PASTE}", DISCARDED),
        ("a.sh", f"text=$(git log --oneline -1)\n{PASTE}", None),
        ("a.sh", f"text=$(cat VERSION)\n{PASTE}", None),
        ("a.sh", f"text=$(cat guide.md)\ntext=${{text//$'\\n'/ }}\n{PASTE}", None),
        ("a.sh", f"text=$(cat guide.md)\ntext=$(echo \"$text\" | tr '\\n' ' ')\n{PASTE}", None),
        ("a.js", "console.log('{\"continue\": true}');\n" + CONTEXT % 'additionalContext: "Hi"', DISCARDED),
        ("a.js", CONTEXT % 'startContext: { additionalContext: "Hi" }', "hook-field-ignored"),
        ("a.js", CONTEXT % 'contextSize: 2, additionalContext: "Hi"', None),
    ],
)
def test_context_at_the_start(project, name, text, rule):
    assert_draws(project, with_script(name, text, "SessionStart", None), rule)


@pytest.mark.parametrize(
    ("event", "matcher", "text", "rule"),
    [
        ("PreToolUse", "Edit|Write", 'data["tool_input"].get("new_string")', NEVER),
        ("PreToolUse", "Edit|Write", 'data["tool_input"].get("content")', NEVER),
        ("PreToolUse", "Edit|Write", 'data["tool_input"].get("content") or data["tool_input"].get("new_string")', None),
        ("PreToolUse", "Edit", 'data["tool_input"].get("new_string")', None),
        ("PostToolUse", "mcp__notes__.*", 'data["tool_response"].get("content")', NEVER),
        ("SubagentStop", None, 'data.get("transcript")', "hook-input-field"),
        ("Stop", None, 'data.get("transcript") or data.get("transcript_path")', None),
    ],
)
def test_input(project, event, matcher, text, rule):
    assert_draws(project, with_script("a.py", INPUT + text, event, matcher), rule)


@pytest.mark.parametrize(
    ("name", "text", "helper", "loads"),
    [
        ("a.py", "from lib import refuse", "def deny(): ...", False),
        ("a.py", "from lib import deny as refuse", "def deny(): ...", True),
        ("a.py", "from lib import refuse", "from more import *", True),
        ("a.js", 'const { refuse } = require("./lib");', "module.exports = { deny() {} };", False),
        ("a.js", 'const { deny: refuse } = require("./lib");', "module.exports = { deny() {} };", True),
        ("a.js", 'const { refuse } = require("./lib");', 'module.exports = require("./more");', True),
        ("a.js", 'import { refuse } from "./lib.js";', "export const deny = 1;", False),
        ("a.js", 'import refuse, { deny as no } from "./lib.js";', "export const deny = 1;", True),
    ],
)
def test_names_from_a_helper(project, name, text, helper, loads):
    files = with_script(name, text) | {f"lib{name[1:]}": helper}
    assert_draws(project, files, None if loads else "hook-script-cannot-load")


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("npx tsc --noEmit 2>&1 | head -20", "hook-message-lost"),
        ("mypy . || true", "hook-message-lost"),
        ("npx eslint --fix . || true", None),
        ("mypy . > report.txt || true", None),
        ("mypy . >&2 || exit 2", None),
    ],
)
def test_checker_after_an_edit(project, line, rule):
    assert_draws(project, in_settings(on("PostToolUse", "Edit", line)), rule)


@pytest.mark.parametrize(
    ("line", "script", "rule"),
    [
        ('bash "${PLUGIN_ROOT}/a.sh"', "true", "hook-variable-never-set"),
        ('bash "${CLAUDE_PLUGIN_ROOT:-$PLUGIN_ROOT}/a.sh"', "true", None),
        ('bash "${PLUGIN_ROOT:-$CLAUDE_PLUGIN_ROOT}/a.sh"', "true", None),
        ('bash "${CLAUDE_PLUGIN_ROOT}/a.sh" "${CLAUDE_PLUGIN_ROOT}/b.js"', 'node "$1"', "hook-script-missing"),
        (None, "mapfile -t apps < list", "hook-fails-on-macos"),
        (None, "timeout 5 make -s", "hook-fails-on-macos"),
        (None, "command -v timeout >/dev/null && timeout 5 make -s", None),
        (None, "grep -oP x VERSION || grep -oE x VERSION", None),
        (None, 'if echo "test" | grep -qP t; then grep -oP x VERSION; fi', None),
    ],
)
def test_hooks_of_a_plugin(project, line, script, rule):
    hooks = on("SessionStart", handler=line or 'bash "${CLAUDE_PLUGIN_ROOT}/a.sh"')
    assert_draws(project, in_plugin(hooks) | {"kit/a.sh": script}, rule)


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("Run `bash .claude/skills/finder/a.sh`.", "bundled-script-not-reached"),
        ("```\nTOOL=~/src/kit/skills/finder/a.sh\n```", "bundled-script-not-reached"),
        ("Run `bash .claude/skills/other/a.sh`.", None),
        ("Run `bash ${CLAUDE_PLUGIN_ROOT}/skills/finder/a.sh`.", None),
        ("Run `bash ${CLAUDE_SKILL_DIR}/a.sh`, or else `bash ~/.claude/skills/finder/a.sh`.", None),
        ("Tool: !`which gh`", "injected-input-missing"),
        ("Tool: !`which gh || true`", None),
        ("Changes: !`git diff origin/HEAD...`", "injected-input-missing"),
        ("Changes: !`git diff HEAD`", None),
    ],
)
def test_skills_of_a_plugin(project, body, rule):
    files = {"kit/skills/finder/SKILL.md": agent(body=f"{body}\n"), "kit/skills/finder/a.sh": "true"}
    assert_draws(project, files | {"kit/.claude-plugin/plugin.json": {"name": "kit"}}, rule)


@pytest.mark.parametrize(
    ("settings", "rule"),
    [
        ({"permissions": {"deny": ["Bash(git:push:*)"]}}, "misused-colon-star"),
        ({"permissions": {"allow": ["Bash(npm run test:unit:*)"]}}, None),
        ({"permissions": {"rules": [{"type": "deny", "tool": "Bash"}]}}, "misplaced-setting"),
        ({"env": {"NOTES_DIR": "${HOME}/notes"}}, "env-value-literal"),
        ({"env": {"PATH": "$HOME/bin"}}, "env-not-expanded"),
    ],
)
def test_settings(project, settings, rule):
    assert_draws(project, {".claude/settings.json": settings}, rule)


def test_colons_become_spaces(project):
    project({".claude/settings.json": {"permissions": {"deny": ["Bash(git:push:*)"]}}})
    assert "Bash(git push *)" in loud()[0]["help"]


@pytest.mark.parametrize("command", [agent("disable-model-invocation: true"), "List them.\n"])
def test_a_skill_is_listed_in_place_of_an_unlisted_command(project, command):
    manifest = {"name": "kit"}
    project({".claude-plugin/plugin.json": manifest, "commands/finder.md": command, "skills/finder/SKILL.md": agent()})
    skills = as_json("context")["skills"]
    assert [entry["path"] for entry in skills["entries"] if entry["name"] == "kit:finder"] == ["skills/finder/SKILL.md"]
    assert not skills["left_out"]
    assert "skill-without-description" not in loud_rules()
