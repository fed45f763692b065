"""What a hook's code prints, against what its event makes of it, in each language."""

import pytest

from hook_support import ROOT, command, in_settings, on, with_script
from support import loud, loud_rules, rules

PY = "import json, os, re, sys\nevent = json.load(sys.stdin)\ncommand = event['tool_input']['command']\n"
JS = 'const event = JSON.parse(require("fs").readFileSync(0, "utf8"));\nconst { command } = event.tool_input;\n'
SH = "input=$(cat)\ncommand=$(echo \"$input\" | jq -r '.tool_input.command // empty')\n"
STREAM = (
    "let text = '';\nprocess.stdin.on('data', (chunk) => (text += chunk));\nprocess.stdin.on('end', () => {\n%s\n});"
)


def specific(fields, event="PreToolUse"):
    return f'{{"hookSpecificOutput": {{"hookEventName": "{event}", {fields}}}}}'


ALLOW = specific('"permissionDecision": "allow"')
DENY = specific('"permissionDecision": "deny"')
WHY = '"permissionDecisionReason"'

BEFORE_A_CALL = {
    None: [
        # Approvals of what the hook has picked out.
        ("a.sh", SH + f"case \"$command\" in ls*|pwd) echo '{ALLOW}' ;; esac"),
        ("a.sh", SH + f"echo \"$command\" | grep -qE '^git status$' || exit 0\necho '{ALLOW}'"),
        ("a.sh", SH + f"[[ $command =~ ^ls ]] || exit 0\necho '{ALLOW}'"),
        ("a.sh", SH + f"echo \"$command\" | grep -q ^ls\nif [ $? -ne 0 ]; then exit 0; fi\necho '{ALLOW}'"),
        ("a.sh", SH + f"./is-safe \"$command\" || exit 0\necho '{ALLOW}'"),
        ("a.sh", SH + f"[ -f .trusted ] || exit 0\necho '{ALLOW}'"),
        ("a.sh", SH + f"[ \"$YOLO\" = 1 ] && echo '{ALLOW}'"),
        ("a.py", PY + f"if command not in ('ls', 'pwd'):\n    sys.exit(0)\nprint(json.dumps({ALLOW}))"),
        ("a.py", PY + f"if re.match('ls', command) is None:\n    sys.exit(0)\nprint(json.dumps({ALLOW}))"),
        ("a.py", PY + f"new = command.replace('a', 'b')\nif new != command:\n    print(json.dumps({ALLOW}))"),
        (
            "a.py",
            PY + f"for part in command.split(';'):\n    if part not in SAFE:\n        sys.exit()\nprint('{ALLOW}')",
        ),
        ("a.py", PY + f"if event['tool_name'] == 'Read':\n    print(json.dumps({ALLOW}))"),
        ("a.js", JS + f"if (!SAFE.some((each) => each.test(command))) process.exit(0);\nconsole.log('{ALLOW}');"),
        # Values that a test rules out.
        (
            "a.py",
            PY + "verdict = 'block' if 'rm' in command else 'allow'\nif verdict == 'block':\n"
            "    print(json.dumps({'decision': verdict}))",
        ),
        (
            "a.py",
            PY + "def judge():\n    return {'decision': 'block'} if 'rm' in command else {'decision': 'allow'}\n"
            "result = judge()\nif result['decision'] == 'block':\n    print(json.dumps(result))",
        ),
        (
            "a.py",
            PY + "def say(reason=None):\n    out = {'decision': 'block'}\n    if reason:\n"
            "        out['reason'] = reason\n    print(json.dumps(out))\nif 'rm' in command:\n    say()",
        ),
        (
            "a.js",
            JS + "function say(reason) { console.log(JSON.stringify({ decision: 'block', reason })); }\n"
            "if (/rm/.test(command)) say();",
        ),
        (
            "a.py",
            PY + f"def main():\n    if 'rm' in command:\n        print('{DENY}')\n        return\n"
            "    print('{}')\nmain()",
        ),
        # Reasons that arrive.
        ("a.sh", 'exec 1>&2\nif grep -q rm; then echo "No deleting."; exit 2; fi'),
        ("a.sh", 'if grep -q rm; then { echo "No deleting."; echo "Use trash."; } >&2; exit 2; fi'),
        ("a.sh", 'say() { echo "$1"; }\nif grep -q rm; then say "No deleting." >&2; exit 2; fi'),
        ("a.sh", 'why() { echo "No deleting."; }\nif grep -q rm; then echo "$(why)" >&2; exit 2; fi'),
        ("a.sh", 'if grep -q rm; then echo "No deleting." | tee -a log >&2; exit 2; fi'),
        ("a.sh", """if grep -q rm; then echo '{"decision": "block", "reason": "No."}'; exit 2; fi"""),
        ("a.sh", "grep -q rm && echo '" + specific('"additionalContext": "No."') + "' && exit 2"),
        # Lines for the log, and for a person at a terminal.
        ("a.sh", 'echo "Checking the command..." >&2\necho "Checked 3 rules."'),
        ("a.sh", 'if [ "$1" = --help ]; then echo "You should pass JSON to this script."; exit 0; fi'),
        ("a.sh", '[ -n "$HOOK_DEBUG" ] && echo "You are in the guard now." >&2\nexit 0'),
        ("a.py", PY + "def unused():\n    print('Remember to call this.')"),
        # Copies for another product.
        ("a.sh", f"""if [ -n "$CURSOR_VERSION" ]; then echo '{{"permission": "deny"}}'; else echo '{DENY}'; fi"""),
        ("a.sh", "jq '{hookSpecificOutput: {hookEventName: \"PreToolUse\", updatedInput: (.tool_input + {a: 1})}}'"),
        ("a.sh", SH + 'echo "$command" | while read -r part; do exit 2; done || exit 2'),
        ("a.sh", "python3 - <<END\nprint('$(python3 -c 'import sys; print(sys.stdin.read())' <<< x)')\nEND"),
        ("a.py", PY + "try:\n    sys.exit(2)\nexcept Exception:\n    sys.exit(0)"),
        ("a.sh", "curl -s localhost | python3 -c 'import json, sys; print(json.load(sys.stdin)[\"input\"])' >> log"),
    ],
    "hook-approves-everything": [
        ("a.sh", SH + f"[ -z \"$command\" ] && exit 0\nif [[ $command == *rm* ]]; then exit 2; fi\necho '{ALLOW}'"),
        (
            "a.sh",
            SH + "command -v jq >/dev/null || exit 0\nverdict=approve\n"
            'if echo "$command" | grep -q rm; then verdict=block; fi\necho "{\\"decision\\": \\"$verdict\\"}"',
        ),
        (
            "a.py",
            PY + "def answer(decision):\n    print(json.dumps(" + specific('"permissionDecision": decision') + "))\n"
            "    sys.exit(0)\nif event.get('tool_name') != 'Bash':\n    sys.exit(0)\n"
            "found = []\nfor pattern in ('rm', 'dd'):\n"
            "    if re.search(pattern, command):\n        found.append(pattern)\n"
            "if len(found) > 0:\n    answer('deny')\n"
            "answer('allow')",
        ),
        (
            "a.js",
            STREAM % f"const event = JSON.parse(text);\nif (/rm/.test(event.tool_input.command)) process.exit(2);\n"
            f"console.log(JSON.stringify({ALLOW}));",
        ),
    ],
    "guard-decision-discarded": [
        (
            "a.py",
            PY + "def say(reason, note=None):\n    print(json.dumps({'decision': 'block', 'reason': reason, "
            "'systemMessage': note}))\nif 'rm' in command:\n    say('No.')",
        ),
        ("a.py", PY + "if 'rm' in command:\n    print({'decision': 'block'})"),
        ("a.py", PY + "out = {}\nif 'rm' in command:\n    out['permissionDecision'] = 'deny'\nprint(json.dumps(out))"),
        (
            "a.py",
            PY + "class Guard:\n    def run(self):\n        self.say({'decision': 'deny'})\n"
            "    def say(self, out):\n        print(json.dumps(out))\nGuard().run()",
        ),
        (
            "a.js",
            JS + "const say = (out) => process.stdout.write(JSON.stringify(out) + '\\n');\n"
            "if (/rm/.test(command)) say({ block: true, message: 'No.' });",
        ),
        ("a.js", JS + "if (/rm/.test(command)) console.log({ decision: 'block' });"),
        ("a.js", JS + "if (/rm/.test(command)) console.log(JSON.stringify({ continue: false, stopReason: 'No.' }));"),
        ("a.js", JS + "if (/rm/.test(command)) console.log(JSON.stringify({ decision: 'block', async: true }));"),
        ("a.sh", SH + f"if echo \"$command\" | grep rm; then echo '{DENY}'; fi"),
        ("a.sh", SH + f"if ! npm test; then echo '{DENY}'; fi"),
        ("a.sh", SH + f"if [[ $command == rm* ]]; then echo '{DENY}'; fi\necho '{{}}'"),
        ("a.sh", 'grep -q rm && echo "{"decision": "block"}"'),
        ("a.sh", """grep -q rm && echo '{"decision": "block", "reason": "No.",}'"""),
        ("a.sh", r"""grep -q rm && printf '{"decision": "block", "reason": "No.\nUse trash."}'"""),
        ("a.sh", """grep -q rm && echo '{"decision": "block", "suppressOutput": "true"}'"""),
        ("a.sh", "say() { jq -n --arg d \"$1\" '{decision: $d}'; }\ngrep -q rm && say deny"),
        ("a.sh", SH + "python3 - \"$command\" <<'END'\nimport json\nprint(json.dumps({'decision': 'deny'}))\nEND"),
    ],
    "invalid-hook-output": [
        ("a.py", PY + "print(json.dumps({'decision': 'block' if 'rm' in command else 'allow'}))"),
        ("a.js", "console.log(JSON.stringify(" + specific("additionalContext: ['Use', 'trash']") + "));"),
        ("a.sh", "echo Starting\necho '" + specific('"additionalContext": "Use trash."') + "'"),
    ],
    "hook-field-ignored": [
        ("a.py", PY + "print(json.dumps({'updatedInput': {'command': command + ' -q'}}))"),
        ("a.py", PY + "print(json.dumps(" + specific('"additional_context": command') + "))"),
        ("a.js", "console.log(JSON.stringify(" + specific("systemMessage: 'Careful.'") + "));"),
        ("a.sh", "grep -q rm && echo '" + specific('"permissionDecision": "deny", "reason": "No."') + "'"),
    ],
    "hook-rewrite-incomplete": [("a.py", PY + "print(json.dumps(" + specific('"updatedInput": {"timeout": 9}') + "))")],
    "block-reason-lost": [
        ("a.sh", 'refuse() {\n  echo "$1"\n  exit 2\n}\ngrep -q rm && refuse "No deleting."'),
        ("a.sh", "if grep -q rm; then\n  cat <<END\nNo deleting.\nEND\n  exit 2\nfi"),
        ("a.sh", """if grep -q rm; then echo '{"error": "No deleting."}'; exit 2; fi"""),
        (
            "a.py",
            PY + "def main():\n    if 'rm' in command:\n        print(f'No: {command}')\n        return 2\n"
            "    return 0\nif __name__ == '__main__':\n    sys.exit(main())",
        ),
        ("a.js", JS + "if (/rm/.test(command)) {\n  process.exitCode = 2;\n  console.log(`No: ${command}`);\n}"),
    ],
    "hook-message-lost": [
        ("a.sh", SH + '[[ $command == npm* ]] && echo "Use pnpm instead of npm" >&2\nexit 0'),
        (
            "a.py",
            PY + "notes = []\nif 'npm' in command:\n    notes.append('Prefer pnpm in this project')\n"
            "if notes:\n    print('\\n'.join(notes))",
        ),
        ("a.sh", f"if grep -q rm; then echo '{DENY}'; else echo 'You should use pnpm' >&2; fi"),
        ("a.js", JS + "if (/npm/.test(command)) console.warn('The lockfile belongs to pnpm.');"),
        ("a.js", JS + "console.log(JSON.stringify({ continue: true, message: 'Remember to use pnpm.' }));"),
        (
            "a.sh",
            "grep -q npm && echo '" + specific(f'"permissionDecision": "allow", {WHY}: "You should use pnpm."') + "'",
        ),
    ],
    "guard-status-lost": [
        ("a.sh", SH + 'echo "$command" | while read -r part; do\n  exit 2\ndone\nexit 0'),
        ("a.sh", 'grep -q rm && (echo "No." >&2; exit 2)\nexit 0'),
        ("a.py", PY + "try:\n    if 'rm' in command:\n        sys.exit(2)\nexcept:\n    pass"),
    ],
    "guard-exits-1": [
        ("a.js", JS + "if (/rm/.test(command)) throw new Error('Deleting is not allowed');"),
        ("a.sh", 'die() { echo "$*" >&2; exit 1; }\ngrep -q rm && die "Blocked: no deleting"'),
    ],
    "hook-input-field": [
        (
            "a.py",
            "import json, sys\ndef read():\n    return json.loads(sys.stdin.read() or '{}')\nread().get('toolName')",
        ),
        ("a.js", STREAM % "const { parameters } = JSON.parse(text);"),
        (
            "a.sh",
            'input=$(cat)\n$(echo "$input" | python3 -c "import json, sys; print(json.load(sys.stdin)[\'tool\'])")',
        ),
    ],
    "hook-reads-stdin-twice": [
        ("a.sh", "a=$(python3 -c 'import sys; print(sys.stdin.read())')\nb=$(jq -r .tool_name)"),
        ("a.sh", "python3 <<'END'\nimport json, sys\nevent = json.load(sys.stdin)\nEND"),
        ("a.js", JS + 'const again = require("fs").readFileSync(0, "utf8");'),
    ],
    "hook-test-never-true": [
        ("a.py", PY + "if event['tool_input'].get('file_path', '').startswith(('src/', 'lib/')):\n    sys.exit(2)"),
        ("a.js", JS + "if (event.tool_name === 'bash') process.exit(2);"),
        ("a.sh", 'path=$(jq -r .tool_input.file_path)\n[ "$path" = .env ] && exit 2\nexit 0'),
    ],
    "hook-opens-stream": [("a.js", "require('fs').readFileSync('/dev/stdin');"), ("a.sh", "date > /dev/stderr")],
}


@pytest.mark.parametrize(
    ("rule", "name", "text"), [(rule, *one) for rule, many in BEFORE_A_CALL.items() for one in many]
)
def test_before_a_call(project, rule, name, text):
    project(with_script(name, text + "\n"))
    assert loud_rules() == ([rule] if rule else [])


BLOCK = """echo '{"decision": "block", "reason": "Go on."}'"""


@pytest.mark.parametrize(
    ("event", "text", "rule"),
    [
        ("SessionStart", 'echo "The freeze ends on Friday."', None),
        ("SessionStart", 'echo "The freeze ends on Friday." >&2', "hook-message-lost"),
        ("SessionStart", 'echo "The freeze ends on Friday."; exit 1', "hook-message-lost"),
        ("SessionStart", """echo '{"context": "The freeze ends on Friday."}'""", "hook-message-lost"),
        ("SessionStart", '[ -f .env ] || { echo "You need an .env file." >&2; exit 1; }', None),
        ("SessionStart", BLOCK, "guard-decision-discarded"),
        ("SessionEnd", 'echo "Remember to push your work."', None),
        ("PreCompact", """echo '{"additionalContext": "Keep the questions."}'""", "hook-field-ignored"),
        ("PostToolUse", 'echo "Formatted the file."', None),
        ("PostToolUse", "npx tsc --noEmit || exit 2", "block-reason-lost"),
        ("PostToolUse", "npx tsc --noEmit >&2 || exit 2", None),
        ("PostToolUse", 'out=$(make lint 2>&1) || { echo "$out"; exit 2; }', "block-reason-lost"),
        ("PostToolUse", 'out=$(./judge.sh) || { echo "$out"; exit 2; }', None),
        ("PostToolUse", 'make lint || { echo "The lint run has errors" >&2; exit 1; }', "hook-message-lost"),
        ("PostToolUse", 'make lint || { echo "make is not installed here." >&2; exit 1; }', None),
        ("PostToolUse", 'grep -q package.json && echo "Run npm install next"', "hook-message-lost"),
        ("PostToolUse", 'npx tsc || { echo "The types are wrong"; exit 2; }', "block-reason-lost"),
        ("PostToolUse", '[ "$(jq .tool_response.exit_code)" = 0 ] || exit 2', "hook-test-never-true"),
        ("PostToolUse", "jq -r .tool_input.file_path | xargs prettier --check", "hook-input-field"),
        (
            "PermissionRequest",
            f"""echo '{specific('"permissionDecision": "deny"', "PermissionRequest")}'""",
            "guard-decision-discarded",
        ),
        (
            "PermissionRequest",
            f"""echo '{specific('"decision": {"behavior": "allow"}', "PermissionRequest")}'""",
            "hook-approves-everything",
        ),
        ("Stop", BLOCK, "stop-hook-loops"),
        ("Stop", 'git diff --quiet || { echo "Commit first." >&2; exit 2; }', "stop-hook-loops"),
        ("Stop", f'[ "$(jq .stop_hook_active)" = true ] || {BLOCK}', None),
        ("Stop", f"[ -f .asked ] && exit 0\ntouch .asked\n{BLOCK}", None),
        ("Stop", "npm test >&2 || exit 2", None),
        ("Stop", """echo '{"decision": "block", "continue": false}'""", "guard-decision-discarded"),
        ("Stop", """echo '{"ok": false, "reason": "Go on."}'""", "guard-decision-discarded"),
        ("PostToolUse", "jq -r .tool_response.stderr >> log", "hook-test-never-true"),
        ("PostToolUse", "jq -r '.tool_response.stdout + .tool_response.stderr' >> log", None),
        ("PostToolUse", "echo '" + specific('"updatedToolOutput": "ok"', "PostToolUse") + "'", "hook-field-ignored"),
        ("PostToolUse", 'FILE="${1:-}"\nblack -q "$FILE"', "hook-expects-argument"),
        ("PostToolUse", 'FILE="${1:-.}"\nblack -q "$FILE"', None),
        ("Stop", """echo '{"decision": "approve"}'""", None),
        ("Stop", 'echo "Remember to run the tests."', "hook-message-lost"),
        ("WorktreeCreate", 'echo "Making a worktree"', "worktree-hook-gives-no-path"),
        ("WorktreeCreate", "./make-worktree", None),
    ],
)
def test_on_other_events(project, event, text, rule):
    project(with_script("a.sh", text + "\n", event, "Bash" if "Tool" in event else None))
    assert loud_rules() == ([rule] if rule else [])


def test_sh_turns_an_escape_into_a_line_break(project):
    project(in_settings(on(handler=r"""grep -q rm && echo '{"decision": "block", "reason": "No.\nUse trash."}'""")))
    assert [each["message"] for each in loud()] == ["a string holds a raw line break, so this refusal is discarded"]


@pytest.mark.parametrize("rest", [">&2", "| cat >&2", "2>&1 | tee log >&2 || exit 2"])
def test_the_command_may_move_a_script_s_output(project, rest):
    script = 'echo "No deleting."\n' + ("exit 2\n" if rest == ">&2" else "")
    project(in_settings(on(handler=f"sh {ROOT}/a.sh {rest}")) | {"a.sh": script})
    assert loud_rules() == []


@pytest.mark.parametrize("redirect", ["2>/dev/null", "2>&1"])
def test_the_command_may_lose_a_script_s_reason(project, redirect):
    project(in_settings(on(handler=f"sh {ROOT}/a.sh {redirect}")) | {"a.sh": 'echo "No deleting." >&2\nexit 2\n'})
    assert loud_rules() == ["block-reason-lost"]


def test_a_script_for_several_events_is_judged_where_all_of_them_agree(project):
    line = command(f"sh {ROOT}/a.sh")
    hooks = on("SessionStart", handler=line) | on("PostToolUse", handler=line)
    project(in_settings(hooks) | {"a.sh": 'echo "Remember the freeze."\n'})
    assert loud_rules() == []
    project({"a.sh": """echo '{"decision": "continue"}'\n"""})
    assert set(loud_rules()) == {"invalid-hook-output"}


def test_a_script_too_intricate_to_follow_is_said_to_be_so(project):
    functions = "".join(f"f{level}() {{ f{level + 1}; f{level + 1}; }}\n" for level in range(40)) + "f40() { echo; }\n"
    project(with_script("a.sh", functions + 'echo "Remember the freeze."\nf0\n'))
    assert rules() == ["hook-script-not-read"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.py", PY + "print('No.')\nsys.exit(2)\n"), ("a.js", JS + "console.log('No.');\nprocess.exit(2);\n")],
)
def test_a_mark_and_crlf_change_nothing(project, name, text):
    project(with_script(name, text))
    clean = [(each["rule"], each["line"], each["column"]) for each in loud()]
    project({name: "\ufeff" + text.replace("\n", "\r\n")})
    assert [(each["rule"], each["line"], each["column"]) for each in loud()] == clean != []


def test_a_comment_about_exit_2_makes_no_guard(project):
    project(with_script("a.sh", "# Unlike a guard, it must never exit 2.\ndate >> log\n", async_=True))
    assert loud_rules() == []


@pytest.mark.parametrize(
    ("condition", "is_dead"), [("WebFetch(domain:a.com)", True), ("Skill(tidy)", True), ("Skill", False)]
)
def test_if_compares_nothing_within_some_calls(project, condition, is_dead):
    project(in_settings(on(handler=command(if_=condition))))
    assert loud_rules() == (["hook-if-never-true"] if is_dead else [])
