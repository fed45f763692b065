"""Scripts that an interpreter cannot load, and paths that lead nowhere."""

import pytest

from hook_support import command, in_plugin, in_settings, in_skill, on, with_script
from support import findings, loud, loud_rules

MODULE, COMMONJS = {"package.json": {"type": "module"}}, {"package.json": {"type": "commonjs"}}
REQUIRE, IMPORT = 'const fs = require("fs");', 'import fs from "fs";'
HERE = 'HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\n'


@pytest.mark.parametrize(
    ("name", "text", "others", "loads"),
    [
        ("a.js", REQUIRE, {}, True),
        ("a.js", IMPORT, {}, True),
        ("a.js", REQUIRE, MODULE, False),
        ("hooks/a.js", REQUIRE, MODULE | {"hooks/package.json": {}}, True),
        ("a.js", IMPORT, COMMONJS, False),
        ("a.js", f'{IMPORT}\nconst path = require("path");', {}, False),
        ("a.js", f"{IMPORT}\nconst here = __dirname;", MODULE, False),
        ("a.js", f"{IMPORT}\nconst __dirname = import.meta.dirname;", MODULE, True),
        (
            "a.js",
            f'import {{ createRequire }} from "module";\nconst require = createRequire(import.meta.url);\n{REQUIRE}',
            MODULE,
            True,
        ),
        ("a.js", 'require("./lib/rules");', {}, False),
        ("a.js", 'require("./lib/rules");', {"lib/rules.js": ""}, True),
        ("a.js", 'try { require("./local"); } catch {}', {}, True),
        ("a.js", 'require("./dist/rules");', {}, True),
        ("a.js", 'import "./rules";', MODULE | {"rules.js": ""}, False),
        ("a.js", "if (process.argv[2]) {\n  process.exit(2);\n", {}, False),
        ("a.py", "import sys\nif sys.argv:\nsys.exit(2)", {}, False),
        ("a.py", 'print "Blocked"', {}, False),
        ("a.py", "x = f'{1 +\n2}'", {}, True),
        ("a.py", "import json\njson.load(sys.stdin)", {}, False),
        ("a.py", 'import json\nprint(json.dumps({"continue": true}))', {}, False),
        ("a.py", "from .rules import check", {"rules.py": ""}, False),
        ("a.py", "from lib.rules import check", {"lib/other.py": ""}, False),
        ("a.py", "from lib.rules import check", {"lib/rules.py": "check = 1"}, True),
        ("a.py", "from google.cloud import storage", {}, True),
        ("a.sh", HERE + 'source "$HERE/common.sh"', {}, False),
        ("a.sh", '. "$(dirname "$0")/common.sh"', {"common.sh": ""}, True),
        ("a.sh", HERE + '[ -f "$HERE/local.sh" ] && . "$HERE/local.sh"', {}, True),
    ],
)
def test_a_script_loads(project, name, text, others, loads):
    project(with_script(name, text + "\n") | others)
    assert loud_rules() == ([] if loads else ["hook-script-cannot-load"])


@pytest.mark.parametrize(("module", "loads"), [("kit.core.rules", False), ("core.rules", True)])
def test_an_installed_plugin_is_no_package(project, module, loads):
    script = f"import os, sys\nsys.path.insert(0, os.environ['CLAUDE_PLUGIN_ROOT'])\nfrom {module} import check\n"
    hooks = on(handler='python3 "${CLAUDE_PLUGIN_ROOT:-.}/hooks/a.py"')
    project(in_plugin(hooks) | {"kit/hooks/a.py": script, "kit/core/rules.py": ""})
    assert loud_rules() == ([] if loads else ["hook-script-cannot-load"])


@pytest.mark.parametrize(
    ("text", "others", "is_reported"),
    [
        ('require("yaml");', {}, True),
        ('require("yaml");', {"kit/package.json": {}}, False),
        ('require("fs/promises");\nrequire("node:sqlite");', {}, False),
        ('try { require("yaml"); } catch {}', {}, False),
    ],
)
def test_a_plugin_s_script_needs_a_package(project, text, others, is_reported):
    project(in_plugin(on(handler='node "${CLAUDE_PLUGIN_ROOT}/a.js"')) | {"kit/a.js": text} | others)
    assert loud_rules() == (["hook-needs-package"] if is_reported else [])


def test_a_guard_too_long_to_read_is_said_to_be_unread(project):
    project(with_script("a.sh", f"# {'x' * 200_000}\necho Blocked >&2\nexit 1\n"))
    assert [each["rule"] for each in findings()] == ["hook-script-not-read"]


@pytest.mark.parametrize(
    ("line", "is_reported"),
    [
        ('sh "$CLAUDE_SKILL_DIR/a.sh"', True),
        ('S="$CLAUDE_SKILL_DIR/a.sh"; sh "$S"', True),
        ('S="$CLAUDE_SKILL_DIR/a.sh"; [ -f "$S" ] || S=other.sh; sh "$S"', False),
        ('if [ -f "$CLAUDE_SKILL_DIR/a.sh" ]; then sh "$CLAUDE_SKILL_DIR/a.sh"; else other; fi', False),
        ('[ -f "$CLAUDE_SKILL_DIR/a.sh" ] && sh "$CLAUDE_SKILL_DIR/a.sh" || true', True),
        ('F="$CLAUDE_FILE_PATH"; [ -n "$F" ] || F=$(jq -r .tool_input.file_path)', False),
        ('F="$CLAUDE_FILE_PATH"; [ -n "$F" ] || F=none', True),
    ],
)
def test_an_unset_variable_may_have_a_fallback(project, line, is_reported):
    project(in_skill(on(handler=line)))
    assert loud_rules() == (["hook-variable-never-set"] if is_reported else [])


GUARD = "#!/bin/sh\nexit 2\n"


@pytest.mark.parametrize(
    ("handler", "rule", "effect"),
    [
        ("sh ~/.claude/hooks/a.sh", None, ""),
        ("sh $HOME/.claude/hooks/a.sh", None, ""),
        ('sh "${HOME}/.claude/hooks/a.sh"', None, ""),
        ("sh ${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/a.sh", None, ""),
        ("sh {home}/.claude/hooks/a.sh", None, ""),
        ("sh .claude/hooks/of-each-project.sh", None, ""),
        ("sh ~/.claude/hooks/b.sh", "hook-script-missing", "blocks every call"),
        ("bash {home}/bin/b.sh", "hook-script-missing", "blocks nothing"),
        ("sh ~/.claude/hooks/weak.sh", "guard-exits-1", "goes ahead"),
        ('"~/.claude/hooks/a.sh"', "hook-placeholder-not-filled", "not found"),
        ("bash '$HOME/.claude/hooks/a.sh'", "hook-placeholder-not-filled", "not found"),
        ("bash $CLAUDE_CONFIG_DIR/hooks/a.sh", "user-hook-path", "blocks nothing"),
        ("bash .claude/hooks/a.sh", "user-hook-path", "blocks nothing"),
        ('bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh', "user-hook-path", "blocks nothing"),
        (command("~/.claude/hooks/a.sh", args=[]), "hook-args-without-shell", "blocks nothing"),
        (command("python3", args=["$HOME/.claude/hooks/a.py"]), "hook-args-without-shell", "blocks every call"),
    ],
)
def test_a_user_s_own_hook(project, tmp_path, monkeypatch, handler, rule, effect):
    home = (tmp_path / "project/sam").as_posix()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, home)
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    handler = handler.replace("{home}", home) if isinstance(handler, str) else handler
    files = in_settings(on(handler=handler)) | {
        ".claude/hooks/a.sh": GUARD,
        ".claude/hooks/weak.sh": "echo Blocked >&2; exit 1",
    }
    project({f"sam/{path}": text for path, text in files.items()})
    found = findings("sam/.claude")
    assert [each["rule"] for each in found] == ([rule] if rule else [])
    assert all(effect in each["message"] for each in found)


def test_a_copy_in_a_dotfiles_repository_stands_for_the_user_s_folder(project):
    hooks = on(handler="sh ~/.claude/hooks/weak.sh") | on("Stop", handler="sh /Users/sam/.claude/hooks/elsewhere.sh")
    copy = {"claude/settings.json": {"hooks": hooks}, "claude/hooks/weak.sh": "echo Blocked >&2; exit 1"}
    project(copy | {".zshrc": "", ".vimrc": ""})
    assert [(each["rule"], each["path"]) for each in loud()] == [("guard-exits-1", "claude/hooks/weak.sh")]


def test_a_missing_script_does_not_keep_the_model_from_stopping(project):
    project(in_settings(on("Stop", handler='python3 "$CLAUDE_PROJECT_DIR"/gone.py')))
    assert [each["message"] for each in loud()] == ["there is no `gone.py`, so this handler fails and blocks nothing"]
