"""What `show` and `diff` are told of each handler, and that no input breaks the model."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlint import paths
from agentlint.claude.hooks import liveness, owner
from agentlint.engine.run import check
from agentlint.hosts import HOSTS
from agentlint.project.discovery import discover
from agentlint.project.files import DiskFiles, OverlayFiles
from agentlint.project.workspace import Workspace
from hook_support import GUARD, REFUSE, ROOT, command, in_agent, in_plugin, in_settings, in_skill, on


def handlers(root):
    documents = discover(Workspace(HOSTS, DiskFiles()), [paths.absolute(str(root))], None).documents
    return [handler for document in documents for handler in owner.handlers(document)]


def test_a_handler_says_what_it_runs_and_when(project):
    [handler] = handlers(project(in_agent(on("Stop", "finder", command("make", args=["check"])))))
    assert (handler.event, handler.matcher, handler.type) == ("SubagentStop", "finder", "command")
    assert handler.command == "make check"
    assert handler.node.pointer == ("hooks", "Stop", 0, "hooks", 0)


@pytest.mark.parametrize(
    ("files", "is_live", "is_guard"),
    [
        (in_settings(on(handler=REFUSE)), True, True),
        (in_settings(on(handler=f"{ROOT}/guard.sh")), True, True),
        (in_settings(on(handler={"type": "prompt", "prompt": "Is it safe?"})), True, True),
        (in_settings(on(matcher="Bash|write", handler=REFUSE)), True, True),
        (in_settings(on()), True, False),
        (in_settings(on("PostToolUse", handler=REFUSE)), True, False),
        (in_settings(on(handler=command(REFUSE, async_=True))), True, False),
        (in_settings(on(handler=f"{ROOT}/guard.sh || true")), True, False),
        (in_settings(on(handler="echo Blocked >&2; exit 1")), True, False),
        (in_settings(on(matcher="bash", handler=REFUSE)), False, False),
        (in_settings(on(handler=f"{ROOT}/gone.sh")), False, False),
        (in_settings(on(handler=REFUSE), disableAllHooks=True), False, False),
        (in_settings(on(handler=REFUSE), cleanupPeriodDays="30"), False, False),
        (in_settings(on(handler=REFUSE) | {"PermissionRequest": "x"}), False, False),
        (in_plugin(on(handler=REFUSE), agents="./agents"), False, False),
        (in_skill(on(handler=REFUSE), "context: fork"), False, False),
    ],
)
def test_whether_a_handler_is_live_and_a_guard(project, files, is_live, is_guard):
    [handler] = handlers(project(files | {"guard.sh": GUARD}))
    assert (liveness.is_live(handler), liveness.is_guard(handler)) == (is_live, is_guard)


KEYS = st.sampled_from(["hooks", "PreToolUse", "Stop", "matcher", "type", "command", "args", "if", "url", "headers"])
PARTS = [
    *("sh ", "python3 -c ", "$CLAUDE_PROJECT_DIR", "${", "/a.py", "/a.sh", "/a.js", "echo ", "exit 1", "jq ", "cat"),
    *("{", "}", "(", ")", "[", "]", ":", ",", "'", '"', "|", "&&", ";", "\n", "\\", "<<", " ", "\0", "é", "*", "Bash"),
    *("print(", "json.dumps(", "console.log(JSON.stringify(", '"decision"', '"deny"', "cd ", "if ", "mcp__", "^"),
]
TEXT = st.lists(st.sampled_from(PARTS), max_size=12).map("".join)
ANY = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT | st.sampled_from(["command", "http"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
HANDLER = st.builds(lambda text, more: command(text) | more, TEXT, st.dictionaries(KEYS, ANY, max_size=1))
HOOKS = st.builds(on, st.sampled_from(["PreToolUse", "SubagentStop", "SessionStart"]), TEXT, HANDLER)


@given(ANY | HOOKS, TEXT)
def test_no_input_crashes_the_rules(tmp_path_factory, value, script):
    root = paths.absolute(str(tmp_path_factory.getbasetemp() / "unwritten"))
    runner = on(handler="sh a.sh; python3 a.py; node a.js")
    files = in_plugin(value) | in_settings(value) | {".claude/settings.local.json": {"hooks": runner}}
    contents = {f"{root}/{name}": json.dumps(data).encode() for name, data in files.items()}
    contents |= {f"{root}/a.{ending}": script.encode() for ending in ("sh", "py", "js")}
    outcome = check(Workspace(HOSTS, OverlayFiles(DiskFiles(), contents)), [root])
    assert outcome.crashes == []
    assert f"{root}/a.js" in outcome.files
