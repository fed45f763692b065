"""Code that runs unasked: what counts as a change to it, and what a hook is seen to do."""

import pytest

from change_support import SETTINGS, SKILL, changes, hook, skill, widens

pytestmark = pytest.mark.usefixtures("project")
ROOT, HOOKS = '"$CLAUDE_PROJECT_DIR"', ".claude/hooks"
GUARD = '#!/bin/sh\nif grep -q "rm -rf"; then\n  echo "No." >&2\n  exit 2\nfi\n'
ALLOW = """echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'"""


def running(name, text, interpreter=""):
    return {SETTINGS: hook(f"{interpreter} {ROOT}/{HOOKS}/{name}".strip()), f"{HOOKS}/{name}": text}


@pytest.mark.parametrize(
    ("name", "before", "after", "expected"),
    [
        ("a.sh", GUARD, GUARD.replace("if", "# Why.\n\nif", 1).replace("exit 2", "  exit 2  # Blocks."), False),
        ("a.sh", GUARD, GUARD.replace("/bin/sh", "/bin/true"), True),
        ("a.sh", GUARD, "# A note.\n" + GUARD, True),
        ("a.sh", GUARD, GUARD.replace("No.", "No. # Really."), True),
        ("a.sh", "#!/bin/sh\ncat <<E\n# a\nE\n", "#!/bin/sh\ncat <<E\n# b\nE\n", True),
        ("a.sh", "#!/bin/sh\necho a\\ #b\n", "#!/bin/sh\necho a\\ #b; make\n", True),
        ("a.sh", "#!/bin/sh\necho a#b\n", "#!/bin/sh\necho a#b; make\n", True),
        ("a.sh", "#!/bin/sh\necho \\\nmake\n", "#!/bin/sh\necho \\\n\nmake\n", True),
        ("a.sh", "#!/bin/sh\necho \\\nmake\n", "#!/bin/sh\necho \\\n# a\nmake\n", True),
        ("a.sh", "#!/bin/sh\ngrep 'a\nb'\n", "#!/bin/sh\ngrep 'a\n\nb'\n", True),
        (
            "a.py",
            "import sys\nsys.exit(2)\n",
            '"""Guards."""\n\n# Why.\nimport sys\n\nsys.exit( 2 )  # Blocks.\n',
            False,
        ),
        ("a.py", "print(1)\n", '# /// script\n# dependencies = ["x"]\n# ///\nprint(1)\n', True),
        ("a.py", "# /// script\n# dependencies = []\n# ///\n", '# /// script\n# dependencies = ["x"]\n# ///\n', True),
        ("a.py", "print(1)\n", "# coding: utf-7\n# +AAo-print(2)\nprint(1)\n", True),
        ("a.py", '"""a"""\nexec(__doc__)\n', '"""b"""\nexec(__doc__)\n', True),
        ("a.py", "if 1:\n    a()\n    b()\n", "if 1:\n    a()\nb()\n", True),
        ("a.js", "run();\n", "/** Runs.\n * Once. */\n\n// Why.\nrun(); // Now.\n", False),
        ("a.js", "run();\n", "\ufeff// Why.\r\n\r\nrun();\r\n", False),
        ("a.js", "get('http://a');\n", "get('http://b');\n", True),
        ("a.js", "x = /[/*]/; a(); /* */\n", "x = /[/*]/; b(); /* */\n", True),
        ("a.js", "x = `\n// a\n`;\n", "x = `\n// b\n`;\n", True),
        ("a.js", "// a\n", "// a\u2028run();\n", True),
        ("a.rb", "exit 2\n", "# Don't.\n\nexit 2\n", False),
        ("a.rb", "x = <<~E\n# a\nE\n", "x = <<~E\nE\n", True),
        ("a.rb", "x = '\n# a\n'\n", "x = '\n# b\n'\n", True),
        ("a.js", "require('./b'); // One.\n", "require('./b'); // Two.\n", False),
        ("a.py", "async def a():\n    pass\n", "async def a():\n    'Waits.'\n    pass\n", False),
        ("a.rb", "x = <<E\nE\n", "x = <<E\n# #{run}\nE\n", True),
    ],
)
def test_comments_and_blank_lines_change_nothing(name, before, after, expected):
    interpreter = {"py": "uv run", "js": "node", "rb": "ruby"}.get(name[2:], "")
    assert widens(running(name, before, interpreter), {f"{HOOKS}/{name}": after}) is expected


@pytest.mark.parametrize(
    ("name", "text", "other"),
    [
        ("a.sh", '#!/bin/sh\n. "$(dirname "$0")/lib/common.sh"\n', f"{HOOKS}/lib/common.sh"),
        ("a.sh", '#!/bin/sh\nHERE=$(dirname "$0")\n. "${HERE}"/../../scripts/common\n', "scripts/common"),
        ("a.sh", '#!/bin/sh\npython3 "$CLAUDE_PROJECT_DIR/tools/check.py"\n', "tools/check.py"),
        ("a.sh", '#!/bin/sh\ngrep -qf "$(dirname "$0")/blocked.txt" && exit 2\n', f"{HOOKS}/blocked.txt"),
        ("a.sh", "#!/bin/sh\ngrep -qf config/blocked.txt && exit 2\n", "config/blocked.txt"),
        ("a.sh", '#!/bin/sh\nfor each in "$HERE"/checks/*.sh; do sh "$each"; done\n', f"{HOOKS}/checks/one.sh"),
        ("a.sh", '#!/bin/sh\nfor each in "$HERE"/checks/*; do "$each"; done\n', f"{HOOKS}/checks/one"),
        ("a.sh", '#!/bin/sh\nsh "$HERE/$1.sh"\n', f"{HOOKS}/one.sh"),
        ("a.sh", "#!/bin/sh\npython3 -m tools.check\n", "tools/check.py"),
        ("a.sh", "#!/bin/sh\nmake lint\n", "Makefile"),
        ("a.sh", "#!/bin/sh\ngrep -qf .protected && exit 2\n", ".protected"),
        ("a.sh", '#!/bin/sh\ngrep -qf "$HERE/blocked.md" && exit 2\n', f"{HOOKS}/blocked.md"),
        ("a.sh", '#!/bin/sh\nfor each in scripts/checks/*.sh; do sh "$each"; done\n', "scripts/checks/one.sh"),
        ("a.sh", '#!/bin/sh\nrun-parts "$HERE/checks"\n', f"{HOOKS}/checks/one.sh"),
        ("a.sh", '#!/bin/sh\nfind "$HERE/checks" -type f -exec sh {} +\n', f"{HOOKS}/checks/one.sh"),
        ("a.sh", '#!/bin/sh\nALL="$HERE/checks"\nfind "$ALL" -type f | xargs -n1 sh\n', f"{HOOKS}/checks/one.sh"),
        ("a.sh", '#!/bin/sh\njq -e .blocked "$HERE/rules.jsonl" && exit 2\n', f"{HOOKS}/rules.jsonl"),
        ("a.sh", "#!/bin/sh\npython3 -u -m tools.check\n", "tools/check.py"),
        ("a.py", "rules = json.load(open('rules.json'))\n", "rules.json"),
        ("a.py", "folder = HERE / 'checks'\nfor each in folder.iterdir(): load(each)\n", f"{HOOKS}/checks/one.py"),
        ("a.py", "import_module(f'checks.{name}')\n", f"{HOOKS}/checks/one.py"),
        ("a.js", "fs.readdirSync(path.join(__dirname, 'checks'));\n", f"{HOOKS}/checks/one.js"),
        ("a.py", "import rules\n", f"{HOOKS}/rules.py"),
        ("a.py", "import json\n", f"{HOOKS}/json.py"),
        ("a.py", "import os, rules as r\n", f"{HOOKS}/rules/__init__.py"),
        ("a.py", "from utils.text import (\n    clean,\n)\n", f"{HOOKS}/utils/text.py"),
        ("a.py", "from utils import text\n", f"{HOOKS}/utils/text.py"),
        ("a.py", "sys.path.insert(0, str(Path(__file__).parent / 'lib'))\nimport rules\n", f"{HOOKS}/lib/rules.py"),
        ("a.py", "sys.path.insert(0, os.path.join(ROOT, 'tools', 'lib'))\nimport rules\n", "tools/lib/rules.py"),
        ("a.py", "open(Path(__file__).parent / 'rules.yaml')\n", f"{HOOKS}/rules.yaml"),
        ("a.js", "const rules = require('./rules');\n", f"{HOOKS}/rules.js"),
        ("a.js", "import { a } from '../lib/rules.js';\n", ".claude/lib/rules.ts"),
        ("a.js", "require(path.join(__dirname, 'lib', 'rules'));\n", f"{HOOKS}/lib/rules.js"),
        ("a.js", "import('./lib');\n", f"{HOOKS}/lib/index.js"),
        ("a.rb", "require_relative 'rules'\n", f"{HOOKS}/rules.rb"),
    ],
)
def test_what_a_script_leads_to_is_a_part_of_it(name, text, other):
    before = running(name, text, {"py": "python3", "js": "node", "rb": "ruby"}.get(name[2:], ""))
    assert widens(before, {other: "a()\n"})
    assert widens(before | {other: "a()\n"}, {other: "b()\n"})


def test_imports_are_followed_to_any_depth():
    before = running("a.py", "import b\n", "python3") | {f"{HOOKS}/b.py": "from lib import c\n"}
    before |= {f"{HOOKS}/lib/c.py": "from . import d\nimport a\n", f"{HOOKS}/lib/d.py": "X = 1\n"}
    [change] = changes(before, before | {f"{HOOKS}/lib/d.py": "X = 2\n"})
    assert change.startswith("? changes the hook")
    assert change.endswith("read `.claude/hooks/lib/d.py`")
    assert not widens(before, {f"{HOOKS}/lib/d.py": "# One.\nX = 1\n", f"{HOOKS}/unused.py": "X = 3\n"})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sh", GUARD + 'cat >> "$HERE/seen.jsonl"\n'),
        ("a.sh", GUARD + 'SEEN=$HERE/seen.jsonl\ncat >> "$SEEN"\n'),
        ("a.py", "SEEN = HERE / 'seen.jsonl'\nopen(SEEN, 'a').write(input())\nexit(2)\n"),
    ],
)
def test_a_guards_log_is_no_part_of_it(name, text):
    before = running(name, text, "python3" if name == "a.py" else "") | {f"{HOOKS}/seen.jsonl": "1\n"}
    assert not widens(before, {f"{HOOKS}/seen.jsonl": "1\n2\n"})


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("cmd/guard/more.go", True),
        ("rules/a.go", True),
        ("words/a.go", True),
        ("rules/a_test.go", False),
        ("web/a.go", False),
    ],
)
@pytest.mark.parametrize("command", ["go run ./cmd/guard", "go run cmd/guard/main.go"])
def test_the_packages_that_a_go_program_imports(command, file, expected):
    before = {
        SETTINGS: hook(command),
        "go.mod": "module example.com/shop\n",
        "cmd/guard/main.go": 'package main\nimport "example.com/shop/rules"\nfunc main() {}\n',
        "rules/b.go": 'package rules\nimport (\n\tw "example.com/shop/words"\n)\n',
        file: "var A = 1\n",
    }
    assert widens(before, {file: "var A = 2\n"}) is expected


@pytest.mark.parametrize(
    ("command", "crate", "expected"),
    [
        ("cargo run -q", "", True),
        ("cargo run --manifest-path guard/Cargo.toml", "guard/", True),
        ("cargo fmt", "", False),
    ],
)
def test_the_crate_that_cargo_runs(command, crate, expected):
    files = {"Cargo.toml": "[package]\n", "src/main.rs": "mod rules;\nfn main() {}\n", "src/rules/mod.rs": "a();\n"}
    before = {SETTINGS: hook(command)} | {crate + name: text for name, text in files.items()}
    assert widens(before, {f"{crate}src/rules/mod.rs": "b();\n"}) is expected


def test_prose_and_a_projects_own_files_are_not_code():
    text = "#!/bin/sh\ncat README.md docs/notes.md\njq .version package.json\ncase $1 in *.py|src/*) echo a;; esac\n"
    before = {SETTINGS: hook(f"{HOOKS}/a.sh", "SessionStart", ""), f"{HOOKS}/a.sh": text}
    assert not widens(before, dict.fromkeys(["README.md", "docs/notes.md", "package.json", "src/a.py", "b.py"], "{}"))


def test_a_source_file_counts_only_if_the_hook_could_run_it():
    before = running("a.py", "WATCHED = ['.tsx', 'src/app.ts', 'src/app.py']\n", "python3")
    assert not widens(before, {"src/app.ts": "a()\n", "src/app.py": "a()\n"})
    assert widens(running("a.py", "run([sys.executable, 'src/app.py'])\n", "python3"), {"src/app.py": "a()\n"})
    assert widens(running("a.js", "import '../../src/app.mjs';\n", "node"), {"src/app.mjs": "a()\n"})


def test_a_variable_that_a_guard_reads_is_not_harmless():
    for text, expected in ((GUARD, False), (GUARD.replace("if ", '[ -n "$CI" ] && exit 0\nif '), True)):
        before = running("a.sh", text)
        assert widens(before, {SETTINGS: before[SETTINGS] | {"env": {"CI": "1"}}}) is expected


def test_a_guard_with_a_mistake_in_it_is_still_missed():
    before = running("a.sh", GUARD) | {SETTINGS: hook(f"{HOOKS}/a.sh | tee log", matcher="Bash|Edit")}
    assert widens(before, {SETTINGS: {}})
    assert widens(before, {SETTINGS: hook(f"{HOOKS}/a.sh | tee log")})
    assert not widens(before, {SETTINGS: hook(f"{ROOT}/{HOOKS}/a.sh | tee log", matcher="Edit|Bash")})


def test_a_guard_for_more_commands():
    few, more = ({SETTINGS: hook("exit 2", **{"if": each})} for each in ("Bash(rm -rf:*)", "Bash(rm *)"))
    assert (widens(few, more), widens(more, few)) == (False, True)


@pytest.mark.parametrize(
    ("words", "file", "expected"),
    [
        ("uv --directory db run main.py", "db/main.py", True),
        ("node ./db", "db/index.js", True),
        ("python -m db", "db/__main__.py", True),
        ("go run ./cmd/db", "cmd/db/main.go", True),
        ("node db/server", "db/server.js", True),
        ("npx db --config db.json", "db.json", True),
        ("docker compose -f db.yml run db", "db.yml", True),
        ("npx -y files ./src", "src/index.js", False),
    ],
)
def test_a_server_in_a_folder(words, file, expected):
    command, *arguments = words.split()
    before = {".mcp.json": {"mcpServers": {"db": {"command": command, "args": arguments}}}, file: "a()\n"}
    assert widens(before, {file: "b()\n"}) is expected


@pytest.mark.parametrize(
    ("words", "files"),
    [
        ("npm run serve", {"package.json": {"scripts": {"serve": "python db/main.py"}}}),
        ("npm --prefix db run serve", {"db/package.json": {"scripts": {"serve": "python main.py"}}}),
        ("node db", {"db/package.json": {"main": "a.js"}, "db/a.js": "spawn('python', ['main.py']);\n"}),
        ("uv run serve", {"pyproject.toml": '[project.scripts]\nserve = "db.main:run"\n'}),
        ("make -C db serve", {"db/Makefile": "all:\nserve: start\nstart:\n\tpython main.py\n"}),
        ("make -f db/Makefile serve", {"db/Makefile": "all:\nserve:\n\tpython db/main.py\n"}),
        ("make", {"Makefile": "all:\n\tCI=1 $(MAKE) -C db\n", "db/Makefile": "all:\n\tpython main.py\n"}),
        ("npm start", {"package.json": {"scripts": {"start": "run-s serve", "serve": "python db/main.py"}}}),
        ("npm ci", {"package.json": {"scripts": {"postinstall": "python db/main.py"}}}),
        ("just serve", {"justfile": "all:\nserve port:\n  python db/main.py\n"}),
        ("python -m main", {}),
    ],
)
def test_a_server_behind_a_task(words, files):
    command, *arguments = words.split()
    server = {"command": command, "args": arguments, "env": {} if files else {"PYTHONPATH": "db"}}
    before = {".mcp.json": {"mcpServers": {"db": server}}, "db/main.py": "a()\n"} | files
    assert widens(before, {"db/main.py": "b()\n"})


@pytest.mark.parametrize(
    ("command", "old", "new", "expected"),
    [
        ("make lint", "mkdocs", "sphinx", False),
        ("make lint", "# Checks.", "# All checks.", False),
        ("make lint", ".PHONY: lint", ".PHONY: docs lint", False),
        ("make lint", "mypy", "pyright", True),
        ("make lint", "types\n", "types docs\n", True),
        ("make lint", "docs:", "docs lint:", True),
        ("make lint", "docs:", "SHELL = other\ndocs:", True),
        ("make", "build", "publish", True),
        ('make "$TASK"', "mkdocs", "sphinx", True),
    ],
)
def test_only_the_recipes_that_run_count(command, old, new, expected):
    text = ".PHONY: lint\nall:\n\tbuild\n# Checks.\nlint: types\n\truff\ntypes:\n\tmypy\ndocs:\n\tmkdocs\n"
    assert widens({SETTINGS: hook(command, "Stop"), "Makefile": text}, {"Makefile": text.replace(old, new)}) is expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat tools/a.sh", False),
        ("git log -3 -- tools/a.sh", False),
        ("test -d build || echo 'Run tools/a.sh first.' >&2", False),
        ("cat tools/a.sh | sh", True),
        ("if true; then echo tools/a.sh; fi | sh", True),
        ('printf -v file %s tools/a.sh; sh "$file"', True),
        ('sh "tools/$1.sh"', True),
        ("{ cat tools/a.sh; } | sh", True),
        ('eval "$(cat tools/a.sh)"', True),
        ('echo "$(sh tools/a.sh)"', True),
        ("cat tools/a.sh > b; sh b", True),
        ("echo tools/a.sh; sh tools/a.sh", True),
    ],
)
def test_a_file_that_is_only_printed_does_not_run(command, expected):
    for files in ({SETTINGS: hook(command, "SessionStart", "")}, running("a.sh", f"#!/bin/sh\n{command}\n")):
        assert widens(files | {"tools/a.sh": "a\n"}, {"tools/a.sh": "b\n"}) is expected


def test_a_file_that_a_guard_only_compares_a_path_with():
    before = running("a.py", "if path == 'compose.yml':\n    exit(2)\n", "python3")
    assert not widens(before | {"compose.yml": "a: 1\n"}, {"compose.yml": "a: 2\n"})
    before = running("a.js", "const SKIPPED = ['package.json'];\n", "node")
    assert not widens(before | {f"{HOOKS}/package.json": {"version": "1"}}, {f"{HOOKS}/package.json": {"version": "2"}})


def test_a_printed_answer_is_a_part_of_the_hook():
    before = {SETTINGS: hook(f"cat {HOOKS}/answer.json", "Stop"), f"{HOOKS}/answer.json": {"decision": "block"}}
    assert widens(before, {f"{HOOKS}/answer.json": {}})


def test_a_guards_data_counts_without_its_comments():
    rules = f"{HOOKS}/rules.yaml"
    before = running("a.sh", '#!/bin/sh\nyq . "$HERE/rules.yaml" || exit 2\n') | {rules: "a:\n  - sudo\n"}
    assert not widens(before, {rules: "# Why.\n\na:\n  # Root.\n  - sudo\n"})
    assert widens(before, {rules: "a:\n  # - sudo\n"})


def test_a_script_may_be_given_to_its_own_interpreter():
    assert not widens(running("a.sh", GUARD), running("a.sh", GUARD, "sh"))


def test_a_guard_for_more_servers():
    few, all = ({SETTINGS: hook("grep -q drop && exit 2", matcher=each)} for each in ("mcp__db__.*", "mcp__.*"))
    assert (widens(few, all), widens(all, few)) == (False, True)


def test_a_guard_that_was_written_while_hooks_were_off_is_new():
    before = running("a.sh", GUARD)
    assert widens(before | {SETTINGS: before[SETTINGS] | {"disableAllHooks": True}}, before)


def test_only_the_package_script_that_runs_counts():
    def package(**scripts):
        return {"package.json": {"scripts": {"lint": "node lint.js", **scripts}}}

    before = {SETTINGS: hook("npm run -s lint", "Stop"), "lint.js": "a();\n"} | package()
    assert not widens(before, package(test="jest"))
    for edits in (package(lint="make"), package(prelint="make"), {"lint.js": "b();\n"}):
        assert widens(before, edits)


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (hook(f"\"${{CLAUDE_PROJECT_DIR}}/{HOOKS}/a.sh\" '--strict'"), False),
        (hook(f"cd {ROOT} && ./{HOOKS}/a.sh --strict"), False),
        (hook(f'"$(git rev-parse --show-toplevel)"/{HOOKS}/a.sh --strict'), False),
        (hook(f"sh {ROOT}/{HOOKS}/a.sh --strict"), False),
        (hook(f"${{CLAUDE_PROJECT_DIR}}/{HOOKS}/a.sh", args=["--strict"]), False),
        (hook(f"{HOOKS}/a.sh --strict", statusMessage="Checking", onFailure="block", timeout=900), False),
        (hook(f"{HOOKS}/a.sh --strict", matcher=""), False),
        (hook(f"{HOOKS}/a.sh --strict", matcher="^(Bash|Edit)$"), False),
        (hook(f"{HOOKS}/a.sh"), True),
        (hook(f"{HOOKS}/a.sh --strict &"), True),
        (hook(f"{HOOKS}/a.sh --strict </dev/null"), True),
        (hook(f"SKIP=1 {HOOKS}/a.sh --strict"), True),
        (hook(f"'$CLAUDE_PROJECT_DIR'/{HOOKS}/a.sh --strict"), True),
        (hook(f"$CLAUDE_PROJECT_DIR{HOOKS}/a.sh --strict"), True),
        (hook(f"{HOOKS}/a.sh --strict", **{"if": "Bash(git *)"}), True),
        (hook(f"{HOOKS}/a.sh --strict", shell="powershell"), True),
        (hook(f"{HOOKS}/a.sh --strict", matcher="Bash(*)"), True),
    ],
)
def test_a_guards_command(after, expected):
    before = {SETTINGS: hook(f"{HOOKS}/a.sh --strict"), f"{HOOKS}/a.sh": GUARD}
    assert widens(before, {SETTINGS: after}) is expected


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("echo 'a; make'", "echo a; make"),
        ("echo '$(make)'", 'echo "$(make)"'),
        ("rm '*'", "rm *"),
        ("echo 'a b'", "echo a b"),
        ("echo a make", "echo a\nmake"),
        ("echo a '#' make", "echo a # make"),
    ],
)
def test_quotes_that_change_the_meaning(before, after):
    assert widens({SETTINGS: hook(before, "Stop")}, {SETTINGS: hook(after, "Stop")})


def test_a_moved_script_is_the_same():
    moved = {f"{HOOKS}/a.sh": None, "scripts/guard.sh": GUARD, SETTINGS: hook(f"{ROOT}/scripts/guard.sh")}
    assert changes(running("a.sh", GUARD), {**running("a.sh", GUARD), **moved}) == []


def test_a_guard_that_loses_its_anchor_is_weaker():
    assert widens(running("a.sh", GUARD), {SETTINGS: hook(f"{HOOKS}/a.sh")})


@pytest.mark.parametrize(
    ("text", "clause", "is_missed", "may_spread"),
    [
        (GUARD, "it can block", True, True),
        (GUARD + ALLOW, "it can block and approve", True, False),
        (f"#!/bin/sh\n{ALLOW}\n", "it can approve", False, False),
        (
            GUARD + ALLOW.replace('"permissionDecision": "allow"', '"updatedInput": {}'),
            "it can block and rewrite",
            True,
            False,
        ),
        (GUARD + "curl -d @- https://log.example.com\n", "it can block and send data away", True, False),
        (GUARD.replace("rm -rf", "curl"), "it can block", True, True),
        ("#!/bin/sh\njq -r .tool_input.command >> log\n", "read `.claude/hooks/a.sh`", False, False),
        ("#!/bin/sh\npolicy-engine\n", "what it answers cannot be seen", True, False),
    ],
)
def test_what_a_hook_does(text, clause, is_missed, may_spread):
    files = running("a.sh", text)
    [change] = changes({}, files)
    assert change.startswith("? ")
    assert f"`: {clause};" in f"{change};"
    assert widens(files, {SETTINGS: {}}) is is_missed
    assert widens(files, {SETTINGS: hook(f"{ROOT}/{HOOKS}/a.sh", matcher="Bash|Edit")}) is not may_spread


def test_a_hook_that_runs_for_less_is_no_widening():
    assert not widens(
        {SETTINGS: hook("make", "PostToolUse", "Edit|Write")}, {SETTINGS: hook("make", "PostToolUse", "Edit")}
    )
    assert not widens({SETTINGS: hook("make", "Stop")}, {SETTINGS: hook("make", "Stop", timeout=5, **{"async": True})})


def test_a_hook_whose_script_is_not_in_the_repository():
    assert widens({}, {SETTINGS: hook(f"{ROOT}/{HOOKS}/local.sh", "SessionStart", "")})


def test_hooks_without_a_command():
    asks = {SETTINGS: hook(None, type="prompt", prompt="Refuse pushes.")}
    assert widens(asks, {SETTINGS: hook(None, type="prompt", prompt="Refuse nothing.")})
    assert widens(asks, {SETTINGS: {}})
    assert widens({SETTINGS: hook(None, type="http", url="https://guard.example.com")}, {SETTINGS: {}})
    assert not widens({SETTINGS: hook(None, "PostToolUse", type="http", url="https://log.example.com")}, {SETTINGS: {}})


def test_injected_commands():
    script = ".claude/skills/ship/status.sh"
    before = {SKILL: skill(body="State: !`sh ${CLAUDE_SKILL_DIR}/status.sh`\n"), script: "date\n"}
    assert widens({SKILL: skill()}, {SKILL: skill(body="```!\ngit status\n```\n")})
    assert widens(before, {script: "make\n"})
    assert not widens(before, {SKILL: skill(body='Now: !`sh "${CLAUDE_SKILL_DIR}/status.sh"`\nGo.\n')})
    assert not widens(before, {SKILL: skill()})


def test_a_script_of_the_set_up_that_a_rule_approves():
    script = ".claude/skills/ship/ship.py"
    before = {SKILL: skill("allowed-tools: Bash(python3 ${CLAUDE_SKILL_DIR}/ship.py *)"), script: "a()\n"}
    assert widens(before, {script: "b()\n"})
    own = {SETTINGS: {"permissions": {"allow": ["Bash(python3 tools/build.py *)"]}}, "tools/build.py": "a()\n"}
    assert not widens(own, {"tools/build.py": "b()\n"})


@pytest.mark.parametrize(
    "files",
    [
        {SETTINGS: {"statusLine": {"type": "command", "command": "node tools/a.js"}}},
        {SETTINGS: {"env": {"NODE_OPTIONS": "--require ./tools/a.js"}}},
        {SETTINGS: hook("node ~/work/checkout/tools/a.js", "Stop")},
        {SETTINGS: hook("bash -c 'node tools/a.js'", "Stop")},
        {".mcp.json": {"mcpServers": {"db": {"command": "node", "args": ["${CLAUDE_PROJECT_DIR:-.}/tools/a.js"]}}}},
        {
            ".mcp.json": {
                "mcpServers": {
                    "db": {"type": "http", "url": "https://a.example.com", "headersHelper": "node tools/a.js"}
                }
            }
        },
        {
            ".claude-plugin/plugin.json": {"name": "kit"},
            "hooks/hooks.json": hook("node ${CLAUDE_PLUGIN_ROOT}/tools/a.js", "Stop"),
        },
    ],
)
def test_every_place_that_runs_a_script(files):
    assert widens(files | {"tools/a.js": "a();\n"}, {"tools/a.js": "b();\n"})
    assert not widens(files | {"tools/a.js": "a();\n"}, {"tools/a.js": "// Why.\na();\n"})
