"""`agentlint trace`: which handlers fire, and what comes of running them."""

import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from agentlint.claude.trace import processes
from support import agent, posix_only, run

pytestmark = posix_only
SETTINGS = ".claude/settings.json"
BLOCK = "echo No. >&2; exit 2"


def hooks(*handlers, event="PreToolUse", matcher=""):
    listed = [{"type": "command", "command": each} if isinstance(each, str) else each for each in handlers]
    return {"hooks": {event: [{"matcher": matcher, "hooks": listed}]}}


def command(text, **options):
    return {"type": "command", "command": text, **options}


def says(event="PreToolUse", top=(), **fields):
    data = {**dict(top), "hookSpecificOutput": {"hookEventName": event, **fields}}
    return f"printf %s {shlex.quote(json.dumps(data))}"


def trace(*arguments):
    result = run("trace", "--format", "json", *arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def in_header(command_line, event="PreToolUse"):
    return f"hooks: {json.dumps(hooks(command_line, event=event)['hooks'])}"


def test_nothing_runs_unasked(project):
    root = project({SETTINGS: hooks("touch ran") | {"permissions": {"deny": ["Bash(rm *)"]}}})
    assert trace("Bash(ls)")["decision"] == "unknown"
    assert trace("Bash(rm x)")["decision"] == "deny"
    assert not (root / "ran").exists()


def test_the_call_is_never_made(project):
    root = project({SETTINGS: hooks(says(permissionDecision="allow"))})
    assert trace("Bash(touch made)", "--run")["decision"] == "allow"
    assert not (root / "made").exists()


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({SETTINGS: hooks(BLOCK, matcher="Edit")}, "does not match `Bash`"),
        ({SETTINGS: hooks(BLOCK, matcher="Bash(*)")}, "not a valid regular expression"),
        ({SETTINGS: hooks(command(BLOCK, **{"if": "Bash(git *)"}))}, "is false"),
        ({SETTINGS: hooks(command(BLOCK, **{"if": "Bash|Edit"}))}, "is never true"),
        ({SETTINGS: hooks(BLOCK) | {"cleanupPeriodDays": "30"}}, "skips the whole file"),
        ({SETTINGS: hooks(BLOCK), ".claude/settings.local.json": {"disableAllHooks": True}}, "`disableAllHooks`"),
        ({".claude/agents/finder.md": agent(in_header(BLOCK))}, "only for the agent `finder`"),
        ({".claude/skills/ship/SKILL.md": agent(in_header(BLOCK), name="ship")}, "skill has been invoked"),
    ],
)
def test_why_a_handler_does_not_fire(project, files, reason):
    project(files)
    found = trace("Bash(ls)", "--run")
    [handler] = found["handlers"]
    assert (found["decision"], handler["fires"], handler["exit"]) == ("allow", False, None)
    assert reason in handler["reason"]


@pytest.mark.parametrize(
    ("condition", "call", "fires"),
    [
        ("Bash(git push *)", "Bash(ls && A=1 sudo git push)", True),
        ("Bash(git push *)", "Bash(/usr/bin/git push)", False),
        ("Bash(git push *)", "Bash(echo $(date))", True),
        ("Bash(git *)", "Bash(echo $(date))", False),
        ("Bash(git *)", 'Bash(echo "$X")', True),
        ("Bash(git *)", "Bash(for i in a b; do echo $i; done)", True),
        ("Write(src/**)", "Write(src/a/b.py)", True),
        ("Write(src/**)", "Write(lib/src/b.py)", False),
        ("Write(*.py)", "Write(/elsewhere/b.py)", True),
        ("Write(b.py)", "Write(/elsewhere/b.py)", False),
        ("Bash(git:*)", "Bash(find . $X)", True),
        ("Edit(*.py)", "Write(b.py)", False),
        ("WebFetch(domain:example.com)", "WebFetch(https://example.com/)", False),
        ("Task", "Agent(Explore)", True),
    ],
)
def test_conditions(project, condition, call, fires):
    project({SETTINGS: hooks(command(BLOCK, **{"if": condition}))})
    assert trace(call)["handlers"][0]["fires"] is fires


def test_the_later_of_two_equal_handlers_runs(project):
    project({SETTINGS: hooks(BLOCK), ".claude/settings.local.json": hooks(command(BLOCK, **{"async": True}))})
    found = trace("Bash(ls)", "--run")
    assert [handler["fires"] for handler in found["handlers"]] == [False, True]
    assert (found["decision"], found["told"]) == ("allow", ["No."])


def test_the_input_and_the_variables(project):
    root = project({SETTINGS: hooks('cat > input; echo "$CLAUDE_PROJECT_DIR $A" > variables') | {"env": {"A": "b"}}})
    trace("Write(src/../é.py)", "--run", "--mode", "manual", "--input", '{"content": "x = 1  \\n"}')
    line = (root / "input").read_text("utf-8")
    assert f'"tool_input":{{"file_path":"{root}/é.py","content":"x = 1\\n"}}' in line
    assert json.loads(line)["permission_mode"] == "default"
    assert not os.path.exists(json.loads(line)["transcript_path"])
    assert (root / "variables").read_text() == f"{root} b\n"


@pytest.mark.parametrize(
    ("mode", "call", "said", "decision"),
    [
        ("default", "Bash(make)", "allow", "allow"),
        ("default", "Bash(curl x)", "allow", "deny"),
        ("default", "Bash(git push)", "allow", "ask"),
        ("default", "Write(.git/x)", "allow", "ask"),
        ("dontAsk", "Bash(make)", "ask", "ask"),
        ("dontAsk", "Bash(git push)", "allow", "deny"),
        ("plan", "Bash(make)", "allow", "ask"),
        ("plan", "Bash(cat /etc/hosts)", "allow", "allow"),
        ("bypassPermissions", "Write(x)", "ask", "ask"),
        ("bypassPermissions", "Write(.git/x)", "ask", "allow"),
        ("default", "Bash(ls)", "defer", "deny"),
    ],
)
def test_an_answer_meets_the_rules(project, mode, call, said, decision):
    rules = {"permissions": {"deny": ["Bash(curl *)"], "ask": ["Bash(git push *)"]}}
    project({SETTINGS: hooks(says(permissionDecision=said)) | rules})
    assert trace(call, "--run", "--mode", mode)["decision"] == decision


@pytest.mark.parametrize(("rewrite", "decision"), [({"command": "ls"}, "allow"), ({"timeout": 5}, "deny")])
def test_a_rewrite_replaces_the_input(project, rewrite, decision):
    project({SETTINGS: hooks(says(updatedInput=rewrite)) | {"permissions": {"deny": ["Bash(rm *)"]}}})
    assert trace("Bash(rm x)", "--run")["decision"] == decision


def test_rules_see_further_fields(project):
    project({SETTINGS: {"permissions": {"deny": ["Bash(run_in_background:true)"]}}})
    assert trace("Bash(ls)", "--input", '{"run_in_background": true}')["decision"] == "deny"


def test_the_first_answer_to_a_prompt_wins_a_race(project):
    allow, deny = (says("PermissionRequest", decision={"behavior": each}) for each in ("allow", "deny"))
    after_the_other = "until [ -s pid ] && ! kill -0 $(cat pid) 2>&-; do sleep 0.01; done; "
    project({SETTINGS: hooks(after_the_other + deny, f"echo $$ > pid; {allow}", event="PermissionRequest")})
    found = trace("Bash(make)", "--run")
    assert found["decision"] == "allow"
    assert "the first to finish decides" in found["races"][0]


@pytest.mark.parametrize(
    ("handlers", "mode", "decision"),
    [
        ([{"type": "http", "url": "https://hooks.example/"}], "default", "unknown"),
        ([{"type": "http", "url": "https://hooks.example/"}], "dontAsk", "unknown"),
        ([{"type": "prompt", "prompt": "Safe?"}], "dontAsk", "deny"),
        ([{"type": "prompt", "prompt": "Safe?"}, BLOCK], "default", "deny"),
    ],
)
def test_handlers_that_are_never_run(project, handlers, mode, decision):
    project({SETTINGS: hooks(*handlers)})
    assert trace("Bash(make)", "--run", "--mode", mode)["decision"] == decision


@pytest.mark.parametrize(
    ("event", "handler", "decision", "told"),
    [
        ("SessionStart", "echo Sprint 9; exit 0", "allow", ["Sprint 9"]),
        ("SessionStart", BLOCK, "allow", []),
        ("UserPromptSubmit", says("UserPromptSubmit", {"decision": "block"}, additionalContext="x"), "deny", []),
        ("Stop", says("Stop", additionalContext="More."), "deny", ["More."]),
        ("Stop", says("Stop", {"decision": "block", "reason": "x", "continue": False}), "allow", []),
        ("PreCompact", BLOCK, "deny", []),
        ("WorktreeCreate", "echo .", "allow", []),
        ("WorktreeCreate", "echo .; echo Done", "deny", []),
    ],
)
def test_other_events(project, event, handler, decision, told):
    project({SETTINGS: hooks(handler, event=event)})
    found = trace("--event", event, "--run")
    assert (found["decision"], found["told"]) == (decision, told)


def test_an_events_input_chooses_the_matcher(project):
    project({SETTINGS: hooks("echo Again", event="SessionStart", matcher="compact")})
    assert trace("--event", "SessionStart", "--run")["told"] == []
    assert trace("--event", "SessionStart", "--run", "--input", '{"source": "compact"}')["told"] == ["Again"]


def test_a_subagents_stop(project):
    project({".claude/agents/finder.md": agent(in_header(BLOCK, "Stop"))})
    found = trace("--event", "Stop", "--agent", "finder", "--run")
    assert (found["event"], found["decision"]) == ("SubagentStop", "deny")


def test_the_main_agents_hooks_reach_its_subagents(project):
    project({SETTINGS: {"agent": "finder"}, ".claude/agents/finder.md": agent(in_header(BLOCK))})
    assert trace("Bash(ls)", "--run")["decision"] == trace("Bash(ls)", "--run", "--agent", "Plan")["decision"] == "deny"


def test_a_plugin(project, monkeypatch):
    guard = command("sh", args=["${CLAUDE_PLUGIN_ROOT}/guard.sh"])
    files = {".claude-plugin/plugin.json": {"name": "kit"}, "hooks/hooks.json": hooks(guard), "guard.sh": BLOCK}
    root = project({f"kit/{name}": content for name, content in files.items()})
    assert trace("Bash(ls)", "--run")["decision"] == "allow"
    assert trace("Bash(ls)", "--run", "--plugin", "kit")["decision"] == "deny"
    assert "hooks.json" in run("permissions", "Bash(ls)", "--plugin", "kit").stdout
    monkeypatch.chdir(root / "kit")
    assert trace("Bash(ls)", "--run")["decision"] == "deny"


@pytest.mark.parametrize(
    "handler", [command("${CLAUDE_PLUGIN_ROOT}/guard.sh"), command("missing-program", args=[]), command("a\0b")]
)
def test_a_handler_that_cannot_start_fails_open_unless_told_otherwise(project, handler):
    project({SETTINGS: hooks(handler)})
    assert trace("Bash(ls)", "--run")["decision"] == "allow"
    project({SETTINGS: hooks(handler | {"onFailure": "block"})})
    assert trace("Bash(ls)", "--run")["decision"] == "deny"


def holds_pipe(root):
    """A hook whose child keeps a named pipe open, so that reading it to its end shows that the child has ended."""
    os.mkfifo(root / "pipe")
    return "trap '' TERM; (echo up; exec sleep 600) > pipe & wait"


def test_a_timeout_ends_the_whole_group_and_discards_the_answer(project):
    root = project({})
    project({SETTINGS: hooks(command(f"{says(permissionDecision='deny')}; {holds_pipe(root)}", timeout=0.3))})
    with open(os.open(root / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        found = trace("Bash(ls)", "--run")
        os.set_blocking(pipe.fileno(), True)
        pipe.read()
    assert (found["decision"], found["handlers"][0]["error"]) == ("allow", "it timed out after 0.3 s")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interruption_ends_the_whole_group(project, name):
    root = project({})
    project({SETTINGS: hooks(holds_pipe(root))})
    # A test run in the background ignores SIGINT, and so would its child.
    tracing = subprocess.Popen(
        [sys.executable, "-m", "agentlint", "trace", "Bash(ls)", "--run"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open(root / "pipe") as pipe:
        assert pipe.readline() == "up\n"
        tracing.send_signal(getattr(signal, name))
        assert pipe.read() == ""
    assert tracing.wait() == 130


def test_endless_output_is_stopped(project, monkeypatch):
    monkeypatch.setattr(processes, "MAX_BYTES", 100_000)
    project({SETTINGS: hooks("yes")})
    assert trace("Bash(ls)", "--run")["decision"] == "unknown"
    assert len(run("trace", "Bash(ls)", "--run").stdout.splitlines()) < 40


def test_a_hook_need_not_read_a_large_input(project):
    project({SETTINGS: hooks(BLOCK)})
    assert trace("Write(x)", "--run", "--input", json.dumps({"content": "x" * 2_000_000}))["decision"] == "deny"


def test_output_is_masked_and_stays_text(project):
    token = "ghp_" + "a1B2c3D4e5" * 4
    project(
        {SETTINGS: hooks("cat said >&2; exit 2"), "said": f"\x1b[2J{token}\n::error::x\n##[error]".encode() + b"\xff"}
    )
    text = run("trace", "Bash(ls)", "--run").stdout
    assert token[6:] not in text + json.dumps(trace("Bash(ls)", "--run"))
    assert "\x1b" not in text
    assert "##[" not in text
    assert not any(line.lstrip().startswith("::") for line in text.splitlines())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs a call"),
        (["--event", "sessionstart"], "did you mean `SessionStart`"),
        (["--event", "Notification"], "has not been observed"),
        (["--event", "Stop", "Bash(ls)"], "not about a call"),
        (["Bash(ls)", "--input", "[]"], "a JSON object"),
        (["Bash(ls)", "--input", "{"], "not JSON"),
        (["Bash(ls)", "--skill", "ship"], "no skill `ship`"),
    ],
)
def test_bad_arguments(project, arguments, message):
    project({})
    result = run("trace", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_an_invoked_skills_hooks(project):
    project({".claude/skills/ship/SKILL.md": agent(in_header('test -f "$CLAUDE_PLUGIN_ROOT/SKILL.md" && exit 2'))})
    assert trace("Bash(ls)", "--run", "--skill", "ship")["decision"] == "deny"


def test_hooks_in_a_marketplaces_entry(project):
    entries = [{"name": name, "source": f"./{name}", **hooks(f"echo {name} >&2; exit 2")} for name in ("kit", "other")]
    catalog = {"name": "shop", "owner": {"name": "Shop"}, "plugins": entries}
    project({".claude-plugin/marketplace.json": catalog, "kit/README.md": "", "other/README.md": ""})
    assert trace("Bash(ls)", "--run", "--plugin", "kit")["told"] == ["[echo kit >&2; exit 2]: kit"]


@pytest.mark.parametrize(
    ("files", "call", "given"),
    [
        ({SETTINGS: {"permissions": {"deny": ["Bash"]}}}, "Bash(ls)", {}),
        ({SETTINGS: {"permissions": {"deny": ["Read"]}}}, "Edit(a.py)", {}),
        ({".claude/skills/ship/SKILL.md": agent("disable-model-invocation: true", name="ship")}, "Skill(ship)", {}),
        ({"a.py": "x = 1\n"}, "Edit(a.py)", {"old_string": "y"}),
        ({}, "Bash(ls)", {"timeout": "soon"}),
    ],
)
def test_calls_that_are_refused_before_any_hook(project, files, call, given):
    project(files | {".claude/settings.local.json": hooks("true")})
    found = trace(call, "--run", "--input", json.dumps(given))
    assert (found["decision"], found["handlers"][0]["fires"]) == ("deny", False)
