"""What a hook's code reads, prints and exits with, in each language."""

import json

import pytest

from hook_support import GUARD, REFUSE, ROOT, command, in_agent, in_settings, on, with_script
from support import loud, loud_rules


def decision(verdict="deny", event="PreToolUse"):
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, "permissionDecision": verdict}})


DENY = decision()
PY = "import json, os, sys\nevent = json.load(sys.stdin)\n"
JS = 'const event = JSON.parse(require("fs").readFileSync(0, "utf8"));\n'
SCRIPTS = {
    None: [
        ("a.sh", f"if grep -q rm; then echo '{DENY}'; exit 1; fi"),
        ("a.sh", f"if grep -q rm; then echo ok; else echo '{DENY}'; fi"),
        ("a.sh", f"grep -q rm && echo '{DENY}' || echo ok"),
        ("a.sh", f"echo checking >&2; echo checking >> log; echo '{DENY}'"),
        ("a.sh", 'command -v jq > /dev/null || { echo "jq is not installed" >&2; exit 1; }'),
        ("a.sh", 'echo "Warning: this would be blocked in CI" >&2; exit 1'),
        ("a.sh", """echo '{"decision": "deny"}'; exit 2"""),
        ("a.sh", "jq -r '.tool_input.command // .command'"),
        ("a.sh", "jq -r .command package.json; cat config | jq .file_path"),
        ("a.sh", 'input=$(cat); echo "$input" | while read -r line; do jq .; done'),
        ("a.sh", 'if [ -n "$1" ]; then a=$(cat); else b=$(cat); fi'),
        ("a.sh", 'read -r FILE_PATH; echo "$FILE_PATH" "${CLAUDE_SESSION_ID:-none}"'),
        ("a.sh", 'path="${1:-${CLAUDE_FILE_PATH:-}}"'),
        ("a.sh", '. ./common.sh; echo "$TOOL_NAME"'),
        ("a.py", PY + 'try:\n    pass\nexcept OSError:\n    sys.exit("Blocked by an error")'),
        ("a.py", PY + 'path = event.get("tool_input", {}).get("file_path") or event.get("file_path")'),
        ("a.py", PY + 'path = os.environ.get("CLAUDE_FILE_PATH") or event["tool_input"]["file_path"]'),
        ("a.py", PY + 'out = {"hookSpecificOutput": {}}\nout["hookSpecificOutput"][key] = 1\nprint(json.dumps(out))'),
        ("a.py", PY + 'config = json.load(open("a"))\nconfig["command"]'),
        ("a.py", "def broken(:"),
        ("a.js", JS + f'if (event.ok) console.log("fine");\nelse console.log(JSON.stringify({DENY}));'),
        ("a.js", JS + "// process.exit(1) would not block\nconst { tool_input } = event;"),
        ("a.js", "console.log(JSON.stringify({ hookSpecificOutput: { ...base, permissionDecision: 'deny' } }));"),
    ],
    "guard-exits-1": [
        ("a.sh", 'case "$(cat)" in *rm*) echo "rm is not allowed" >&2; exit 3 ;; esac'),
        ("a.sh", 'deny() { echo "Denied: $1" >&2; exit 1; }\ngrep -q rm && deny rm'),
        ("a.sh", "if grep -q rm; then\n  cat >&2 <<END\nRefusing to delete.\nEND\n  exit 1\nfi"),
        ("a.py", PY + 'if event:\n    print(f"BLOCKED: {event}", file=sys.stderr)\n    sys.exit(1)'),
        ("a.py", PY + 'if event:\n    raise SystemExit("This file may not be edited")'),
        ("a.py", 'import sys\ndef main():\n    sys.stderr.write("Blocked")\n    return 1\nsys.exit(main())'),
        ("a.js", JS + 'if (event) {\n  console.error("Blocked: no.");\n  process.exit(1);\n}'),
    ],
    "hook-never-blocks": [("a.sh", 'if grep -q rm; then echo "Use trash." >&2; exit 1; fi')],
    "guard-decision-discarded": [
        ("a.sh", f"echo '{decision('block')}'"),
        ("a.sh", f"echo '{decision(event='PostToolUse')}'"),
        ("a.sh", f"echo '{DENY}' >&2"),
        ("a.sh", f"echo Checking...\nif grep -q rm; then echo '{DENY}'; fi"),
        ("a.sh", """jq -n --arg why "$1" '{permissionDecision: "deny", permissionDecisionReason: $why}'"""),
        ("a.sh", r'''printf '{"decision":"deny","reason":"%s"}\n' "$1"'''),
        ("a.sh", r'echo "{\"decision\": \"deny\", \"reason\": \"$why\"}"'),
        ("a.py", PY + 'out = {"decision": "deny"}\njson.dump(out, sys.stdout)'),
        ("a.py", PY + f"print(json.dumps({DENY}), file=sys.stderr)"),
        ("a.py", PY + f'if event:\n    print(json.dumps({DENY}))\n    print("done")'),
        ("a.js", "console.log(JSON.stringify({ hookSpecificOutput: { permissionDecision: 'deny', reason: f(1) } }));"),
    ],
    "hook-variable-never-set": [
        ("a.sh", 'case "${CLAUDE_TOOL_INPUT:-}" in *rm*) exit 2 ;; esac'),
        ("a.py", 'import os\ncommand = os.getenv("TOOL_INPUT", "")'),
        ("a.js", "const path = process.env.CLAUDE_FILE_PATH || '';"),
    ],
    "hook-input-field": [
        ("a.sh", 'input=$(cat)\npath=$(echo "$input" | jq -r ".file_path // empty")'),
        ("a.sh", 'input="$(cat)"\njq -r .toolInput.command <<< "$input"'),
        ("a.sh", "cat | jq -r .tool_input.filePath"),
        ("a.sh", "jq -r .tool_response.stdout"),
        ("a.py", PY + 'arguments = event.get("tool_input", {})\npath = arguments.get("path", "")'),
        ("a.py", 'import json, sys\nraw = sys.stdin.read()\nevent = json.loads(raw)\nevent["tool"]'),
        ("a.js", JS + "const text = event.input?.command;"),
    ],
    "hook-reads-stdin-twice": [
        ("a.sh", "cat >> log\nif jq -r .tool_input.command | grep -q rm; then exit 2; fi"),
        ("a.py", PY + "again = sys.stdin.read()"),
    ],
    "hook-shell-syntax": [("a.sh", "# A guard.\nif grep -q rm; then\n  exit 2\n")],
}


@pytest.mark.parametrize(("rule", "name", "text"), [(rule, *one) for rule, many in SCRIPTS.items() for one in many])
def test_a_script(project, rule, name, text):
    project(with_script(name, text + "\n"))
    assert [(finding["rule"], finding["path"]) for finding in loud()] == [(rule, name)] * bool(rule)


@pytest.mark.parametrize(
    ("event", "handler", "rule"),
    [
        ("PreToolUse", f"{ROOT}/guard.sh 2>&1 | tee -a log", "guard-status-lost"),
        ("PreToolUse", f"{ROOT}/guard.sh; exit 0", "guard-status-lost"),
        ("PreToolUse", f"{ROOT}/guard.sh &", "guard-status-lost"),
        ("PreToolUse", f"{ROOT}/guard.sh || exit 1", "guard-status-lost"),
        ("PreToolUse", f"{ROOT}/guard.sh && echo fine", None),
        ("PreToolUse", f"{ROOT}/guard.sh || exit 2", None),
        ("PreToolUse", f"tee -a log | {ROOT}/guard.sh", None),
        ("PreToolUse", command(f"echo '{DENY}'", async_=True), "async-guard"),
        ("PreToolUse", command("npm test", async_=True, onFailure="block"), "async-guard"),
        ("PreToolUse", "python3 -c 'import sys; sys.exit(\"Blocked\")'", "guard-exits-1"),
        ("PostToolUse", command(REFUSE, async_=True), None),
        ("PostToolUse", "ruff check >&2 || exit 2", None),
        ("PostToolUse", f"echo '{decision(event='PostToolUse')}'", "guard-decision-discarded"),
        ("PostToolUse", "jq -r .tool_output >> log", "hook-input-field"),
        ("UserPromptSubmit", "jq -r .user_prompt >> log", "hook-input-field"),
        ("UserPromptSubmit", "echo 'Prompt rejected' >&2; exit 1", "guard-exits-1"),
        ("SessionStart", REFUSE, "event-cannot-block"),
        ("SessionStart", """echo '{"hookSpecificOutput": {"additionalContext": "Hi"}}'""", "invalid-hook-output"),
        ("Notification", "jq -r .message >> log", None),
    ],
)
def test_a_verdict_on_its_event(project, event, handler, rule):
    project(in_settings(on(event, handler=handler)) | {"guard.sh": GUARD})
    assert loud_rules() == [rule] * bool(rule)


def test_an_agent_s_stop_output_must_name_subagent_stop(project):
    output = {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "Go on."}}
    project(in_agent(on("Stop", handler=f"echo '{json.dumps(output)}'")))
    assert [finding["message"] for finding in loud()] == [
        "`hookEventName` is `Stop` in a `SubagentStop` hook, so this output is discarded"
    ]


def test_a_script_for_several_events_may_read_what_only_one_has(project):
    line = f"sh {ROOT}/log.sh"
    project(in_settings(on(handler=line) | on("Stop", handler=line)) | {"log.sh": "jq -r .tool_name >> log\n"})
    assert loud_rules() == []


def test_a_place_in_python_counts_characters(project):
    project(with_script("a.py", 'import sys\nprint("é — Blocked"); sys.exit(1)\n'))
    assert [(finding["line"], finding["column"]) for finding in loud()] == [(2, 23)]


@pytest.mark.parametrize(("test", "expected"), [("'prompt' in data", []), ("data['prompt']", ["hook-input-field"])])
def test_a_script_may_ask_whether_its_event_has_a_field(project, test, expected):
    script = f"import json, sys\ndata = json.load(sys.stdin)\nif {test}:\n    print(data['prompt'])\n"
    project(in_settings(on("SessionStart", handler='python3 "$CLAUDE_PROJECT_DIR"/a.py')) | {"a.py": script})
    assert loud_rules() == expected
