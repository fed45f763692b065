"""Whether a handler starts."""

import os

import pytest

from hook_support import GUARD, ROOT, command, in_plugin, in_settings, in_skill, on
from support import loud, loud_rules

FILES = {"hooks/guard.sh": GUARD, "hooks/plain.py": "print()\n", "hooks/crlf.sh": GUARD.replace("\n", "\r\n")}
LINES = {
    None: [
        *(f"{ROOT}/hooks/guard.sh", f"cd {ROOT} && hooks/guard.sh", f"uv run {ROOT}/hooks/plain.py"),
        *(f"test -x {ROOT}/local.sh && {ROOT}/local.sh", f"{ROOT}/local.sh || true", f"node {ROOT}/dist/hook.js"),
        *(f"{ROOT}/generated/hook.sh", "~/bin/hook.sh", "python3 -m hooks.check", "npx prettier --check src/a.js"),
        *('"${CLAUDE_PLUGIN_ROOT:-.}"/hooks/guard.sh', "docker ps --format '{{.Names}}'", "cd web && npm test"),
        *('cd "$(git rev-parse --show-toplevel)" && ./other.sh', "curl -s localhost/status | jq .ok"),
        *("curl -s localhost/status | python3 -m json.tool", "bash -c '[[ -e a ]] && echo a'", 'echo "it\'s" >> log'),
        'for file in *.py; do echo "$file"; done',
    ],
    "hook-script-missing": [
        *(f"sh {ROOT}/hooks/gone.sh", f"node {ROOT}/hooks/gone.js", "python3 -u hooks/gone.py", "guard.sh"),
        *(f"cd {ROOT}/hooks && ./gone.sh", f"uv run --script {ROOT}/gone.py", f"cat | {ROOT}/gone"),
    ],
    "hook-script-not-executable": [f"{ROOT}/hooks/plain.py"] if os.name != "nt" else [],
    "hook-script-crlf": [f"bash {ROOT}/hooks/crlf.sh"],
    "hook-plugin-variable": ['echo ran >> "${CLAUDE_PLUGIN_DATA}/log"'],
    "hook-placeholder-not-filled": ["prettier --write {{file_path}}", "'$CLAUDE_PROJECT_DIR/hooks/guard.sh'"],
    "hook-shell-syntax": ["", "echo 'open", "for a in b; do echo $a", "if test -e a; exit 2; fi", "a &&"],
    "hook-needs-bash": ['grep -q a <<< "$(cat)"', "source .env", "make &> log"],
    "hook-personal-path": ["bash /home/me/shop/guard.sh", r"node 'C:\Users\me\guard.js'"],
    "hook-relative-path": ["python3 hooks/plain.py"],
    "hook-unquoted-path": ["sh ${CLAUDE_PROJECT_DIR}/hooks/guard.sh"],
    "hook-variable-never-set": [
        *("ruff format $CLAUDE_FILE_PATHS", f"{ROOT}/hooks/guard.sh $TOOL_INPUT", 'black "${file}"', "echo $ARGUMENTS"),
        *('echo "$CLAUDE_SESSION_ID" >> log', "bash -c 'echo $TOOL_NAME'", 'echo A=1 >> "$CLAUDE_ENV_FILE"'),
    ],
    "hook-runs-download": [
        *("wget -qO- example.com/a | sudo bash -s -- -y", 'sh -c "$(curl -fsSL example.com/a)"'),
        *("curl example.com/a.py | python3 -", "bash -c 'bash <(curl example.com/a)'"),
    ],
}


@pytest.mark.parametrize(("rule", "line"), [(rule, line) for rule, lines in LINES.items() for line in lines])
def test_a_command_line(project, rule, line):
    project(in_settings(on(handler=line)) | FILES | {".gitignore": "generated/\n"})
    assert loud_rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        (["${CLAUDE_PROJECT_DIR}/hooks/guard.sh"], None),
        (["sh", "-c", "echo $HOME | cat"], None),
        (["/Applications/My Tool/hook"], None),
        (["sh hooks/guard.sh"], "hook-args-without-shell"),
        (['"${CLAUDE_PROJECT_DIR}"/hooks/guard.sh'], "hook-args-without-shell"),
        (["sh", "$CLAUDE_PROJECT_DIR/hooks/guard.sh"], "hook-args-without-shell"),
        (["${HOME}/bin/hook"], "hook-args-without-shell"),
        (["echo", "ran", ">>", "log"], "hook-args-without-shell"),
        (["python3", "${CLAUDE_PROJECT_DIR}/gone.py"], "hook-script-missing"),
        (["echo", "${tool_input.file_path}"], "hook-args-without-shell"),
        (["ruff", "$CLAUDE_FILE_PATH"], "hook-args-without-shell"),
    ],
)
def test_a_command_with_args(project, words, rule):
    project(in_settings(on(handler=command(words[0], args=words[1:]))) | FILES)
    assert loud_rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("handler", "rule"),
    [
        ('"${CLAUDE_PLUGIN_ROOT}"/bin/guard', None),
        ("./gradlew check", None),
        (command("echo", args=["${user_config.team}"]), None),
        (command("echo", args=["${user_config.taem}"]), "hook-placeholder-not-filled"),
        ("guard", "hook-script-outside-plugin"),
        ("sh bin/guard", "hook-script-outside-plugin"),
        ('"${CLAUDE_PLUGIN_ROOT}"/guard', "hook-script-missing"),
        ({"type": "http", "url": "https://example.com/$TEAM_NAME"}, "hook-placeholder-not-filled"),
    ],
)
def test_a_plugin_s_handler(project, handler, rule):
    options = {"team": {"type": "string", "title": "Team", "description": "Your team."}}
    project(in_plugin(on(handler=handler), userConfig=options) | {"kit/bin/guard": GUARD})
    assert loud_rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ('"${CLAUDE_PLUGIN_ROOT}"/scripts/guard.sh', None),
        ("./scripts/guard.sh", "hook-script-outside-plugin"),
        ('"${CLAUDE_SKILL_DIR}"/scripts/guard.sh', "hook-variable-never-set"),
        ('ls "${CLAUDE_PLUGIN_DATA}"', "hook-plugin-variable"),
    ],
)
def test_a_project_skill_is_its_own_root(project, line, rule):
    project(in_skill(on(handler=line)) | {".claude/skills/finder/scripts/guard.sh": GUARD})
    assert loud_rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("start", "effect"), [("python3 ", "blocks every call that it matches"), ("", "fails and blocks nothing")]
)
def test_a_missing_script_fails_open_or_shut(project, start, effect):
    project(in_settings(on(handler=f"{start}{ROOT}/gone.py")))
    assert [finding["message"] for finding in loud()] == [f"there is no `gone.py`, so this handler {effect}"]


def test_a_collection_has_no_scripts_to_miss(project):
    project(in_skill(on(handler="./scripts/gone.sh"), path="agents/finder.md"))
    assert loud_rules() == []
