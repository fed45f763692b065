"""A remedy cures its fault, widens nothing unasked and breaks nothing that worked, or else the finding stays."""

import json
from pathlib import Path

import pytest

from support import agent, as_json, findings, loud, run

SETTINGS, SKILL, SERVERS = ".claude/settings.json", ".claude/skills/draft/SKILL.md", ".mcp.json"


def fix(*flags):
    run("check", "--fix", *flags)


def decision(call):
    return as_json("permissions", call)["decision"]


def skill(*lines, body="Draft the notes."):
    return "\n".join(["---", "description: Drafts notes. Use before a release.", *lines, "---", body, ""])


def left_standing(project, files):
    """The one finding, after showing that no fix touches the files."""
    root = project(files)
    before = {name: (root / name).read_bytes() for name in files}
    fix("--unsafe-fixes")
    assert {name: (root / name).read_bytes() for name in files} == before
    (found,) = loud()
    return found


@pytest.mark.parametrize(
    ("rule", "calls"),
    [
        ("npm publish", ["npm publish", "npm publish --help"]),
        ("Bash:npm publish", ["npm publish --tag next"]),
        ("Git(push)", ["git push origin main"]),
        ("rm", ["rm -r build"]),
        ("Bash(*|bash:*)", ["echo true | bash", "echo true|bash -s"]),
        ("Bash(git push:* --force)", ["git push --force", "git push origin main --force"]),
        ("Bash(git * main:*)", ["git push main", "git push main -f"]),
        ("Bash(command=make deploy *)", ["make deploy now"]),
    ],
)
def test_a_mended_deny_rule_denies_what_was_meant(project, rule, calls):
    project({SETTINGS: {"permissions": {"deny": [rule]}}})
    fix("--unsafe-fixes")
    assert ({decision(f"Bash({call})") for call in calls}, findings()) == ({"deny"}, [])


@pytest.mark.parametrize(
    ("effect", "rule", "mended"),
    [
        ("allow", "make", ["Bash(make *)"]),
        ("allow", "Bash(git -C :* diff:*)", ["Bash(git -C * diff *)", "Bash(git -C * diff)"]),
        ("allow", "npm test", ["Bash(npm test)"]),
        ("allow", "Git(status)", ["Bash(git status)"]),
        ("allow", "WebFetch(https://example.com/*)", ["WebFetch(domain:example.com)"]),
        ("deny", "Edit(file_path=**/vault/**)", ["Edit(**/vault/**)"]),
        ("deny", "Agent(model=opus)", ["Agent(model:opus)"]),
        ("deny", "Read(secrets)/**", ["Read(secrets/**)"]),
        ("deny", "Edit", ["Edit", "Write"]),
        ("deny", "Bash(git push, git reset --hard *)", ["Bash(git push *)", "Bash(git reset --hard *)"]),
    ],
)
def test_a_mended_rule_reaches_no_further(project, effect, rule, mended):
    project({SETTINGS: {"permissions": {effect: [rule]}}})
    fix("--unsafe-fixes")
    assert json.loads(Path(SETTINGS).read_text())["permissions"][effect] == mended


@pytest.mark.parametrize(
    ("rules", "hint"),
    [
        ({"deny": ["Bash(git push *)"], "ask": ["bash(git push origin main)"]}, "make an exception to deny rule"),
        ({"deny": ["Write(src/**)"], "allow": ["Edit(src/**)"]}, "override allow rule `Edit(src/**)`"),
        ({"deny": ["Bash(git *)"], "allow": ["bash(git add *)"]}, "it loses to deny rule"),
        ({"allow": ["WebFetch(https://github.com/harbor/*)"]}, "every page and port"),
        ({"allow": ["runTests"]}, "only if it may cover every command"),
        ({"allow": ["Bash(:*)"]}, "only if it may cover every command"),
        ({"deny": ["Glob(vendor/**)"]}, "reading those files too"),
        ({"deny": ["Bash(git push) --force"]}, "move it inside"),
        ({"deny": ["Bash(git add:*, commit:*)"]}, "a whole rule for each"),
        ({"deny": ["Bash(*>.env*)"]}, "write `Edit(.env*)`"),
        ({"deny": ["mcp__github.delete_repo"]}, "`mcp__SERVER__TOOL`"),
        ({"deny": ["Read(*.pem)", "Read(!$HOME/a.pem)"]}, "start the path with"),
    ],
)
def test_a_rule_that_no_spelling_would_cure_keeps_its_finding(project, rules, hint):
    assert hint in left_standing(project, {SETTINGS: {"permissions": rules}})["help"]


@pytest.mark.parametrize(
    "permissions",
    [
        {"deny": ["Read(~/Work/Acme, Inc/**)", "Bash(cut -d, -f1 *)", "Bash(echo a, b *)"]},
        {"deny": ["Edit"], "allow": ["Write"]},
        {"deny": ["Bash(git push)"], "allow": ["Bash(git push origin feature/*)"]},
        {"allow": ["Read(src/{a,b}/**)", "Glob(src/**)", "Bash(ls :*)"]},
        {"deny": ["NotebookRead"]},
    ],
)
def test_rules_that_lose_nothing_are_quiet(project, permissions):
    project({SETTINGS: {"permissions": permissions}})
    assert loud() == []


def test_a_deny_rule_with_many_double_stars_denies(project):
    project({SETTINGS: {"permissions": {"deny": ["Read(**/a/**/b/**/c/**/d/**/k.pem)"]}}})
    assert (decision("Read(a/x/b/c/y/d/k.pem)"), decision("Read(a/b/d/k.pem)")) == ("deny", "allow")


@pytest.mark.parametrize(("allowed", "expected"), [([], "deny"), (["Bash"], "deny"), (["Bash(sh)"], "allow")])
def test_a_wildcard_meets_a_pipeline_only_if_a_part_would_ask(project, allowed, expected):
    project({SETTINGS: {"permissions": {"deny": ["Bash(* | sh)"], "allow": allowed}}})
    assert decision("Bash(echo true | sh)") == expected


@pytest.mark.parametrize(
    ("line", "is_denied"), [("true && echo a | sh", True), ("echo a | sh && true", False), ("(echo a | sh)", False)]
)
def test_a_line_with_a_pipe_is_compared_whole_unless_it_is_grouped(project, line, is_denied):
    project({SETTINGS: {"permissions": {"deny": ["Bash(* | sh)"]}}})
    assert (decision(f"Bash({line})") == "deny") == is_denied


@pytest.mark.parametrize(("allowed", "expected"), [([], "deny"), (["Bash(touch *)"], "ask")])
def test_a_wildcard_meets_a_list_of_commands_if_a_write_would_ask(project, allowed, expected):
    project({SETTINGS: {"permissions": {"deny": ["Bash(touch * && make *)"], "allow": allowed}}})
    assert (decision("Bash(touch a && make x)"), findings()) == (expected, [])


@pytest.mark.parametrize(
    ("settings", "rule", "hint"),
    [
        ({"cleanupPeriodDays": "0"}, "invalid-setting", "write a whole number"),
        ({"attribution": {"commit": False}}, "invalid-setting", "write a string"),
        ({"permissions": {"disableBypassPermissionsMode": False}}, "invalid-setting", "remove the key"),
        ({"disableBypassPermissionsMode": True}, "misplaced-setting", "mend its value too"),
        ({"defaultMode": "bypassPermissions"}, "misplaced-setting", "it counts only in"),
        ({"cleanupPeriodDay": "30"}, "misspelled-setting", "mend its value too"),
        ({"feedbackSurveyRates": {"last": 1}}, "unknown-setting", "remove it"),
        ({"enableAllHooks": True}, "unknown-setting", "remove it"),
        ({"permissions": {"defaultMode": "bypassPermissions"}}, "setting-ignored-here", "--permission-mode"),
        ({"env": {"TMPDIR": "/srv/tmp"}}, "setting-ignored-here", "in the shell"),
        ({"env": {"API_TOKEN": "${API_TOKEN}"}}, "env-not-expanded", "remove it"),
        ({"enabledPlugins": {"kit@1.0.0": True}}, "plugin-key-malformed", "claude plugin list"),
    ],
)
def test_a_setting_that_no_fix_would_cure_keeps_its_finding(project, settings, rule, hint):
    found = left_standing(project, {SETTINGS: settings})
    assert (found["rule"], hint in found["help"]) == (rule, True)


@pytest.mark.parametrize(
    "files",
    [
        {SETTINGS: {"feedbackSurveyState": {"lastShownTime": 1}, "skipWorkflowUsageWarning": True}},
        {SETTINGS: {"deny": ["Read(.env)"], "permissions": {"deny": ["Read(.env)", "WebFetch"]}}},
        {SETTINGS: {"mcpServers": {"db": {"command": "db"}}}, SERVERS: {"mcpServers": {"db": {"command": "db"}}}},
        {SETTINGS: {"env": {"CLAUDE_CODE_ENABLE_TELEMETRY": "0", "NODE_OPTIONS": "--max-old-space-size=8192"}}},
        {".claude/settings.local.json": {"env": {"ANTHROPIC_BASE_URL": "https://gateway.example.com"}}},
    ],
)
def test_settings_that_lose_nothing_are_quiet(project, files):
    project(files)
    assert loud() == []


def test_a_safe_fix_does_not_deliver_messages_that_were_held(project):
    project({SETTINGS: {"crossSessionInbound": "Accept", "teammateMode": "Tmux"}})
    fix()
    assert json.loads(Path(SETTINGS).read_text()) == {"crossSessionInbound": "Accept", "teammateMode": "tmux"}


@pytest.mark.parametrize("name", ["ANTHROPIC_BASE_URL", "https_proxy", "NODE_OPTIONS", "BASH_ENV", "LD_PRELOAD"])
def test_a_shared_file_that_redirects_the_session_draws_a_warning(project, name):
    project({SETTINGS: {"env": {name: "elsewhere"}}})
    assert [(found["rule"], found["severity"]) for found in findings()] == [("session-redirected", "warning")]


SCRIPT = '```bash\nFILE="$1"\nwc -l "$FILE"\n```'


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (skill("allowed-tools: Bash(touch, */run.sh, mkdir:*)"), "skill-rule-approves-nothing"),
        (skill("allowed-tools: Bash(git add *, Read"), "skill-rule-approves-nothing"),
        (skill("allowed-tools: Bash (for running tests)"), "pattern-split-off"),
        (skill("allowed-tools: Read(../notes/**)"), "skill-rule-approves-nothing"),
        (skill("tools: Bash"), "skill-option-lost"),
        (skill("tools: Bash(make *), Write"), "misspelled-skill-key"),
        (skill("agent: build"), "skill-agent-ignored"),
        (skill("agent: Explore", body="Use the Explore agent to list the changes."), "skill-agent-ignored"),
        (skill(body=f"Count $ARGUMENTS.\n{SCRIPT}"), "dollar-becomes-argument"),
        (skill("argument-hint: <a> <b>", body=f"Count $1 of $ARGUMENTS.\n{SCRIPT}"), "arguments-count-from-zero"),
        (skill("argument-hint: <a> <b>", body="Greet $1 with $2+."), "arguments-count-from-zero"),
        (skill(body="Of $ARGUMENTS, take $2+ as the files."), "dollar-becomes-argument"),
        (skill(body="For $ARGUMENTS:\n```\nName: $1\n```"), "dollar-becomes-argument"),
        (skill(body="Branch: `!make branch`"), "injection-not-run"),
        (skill(body="Read ${CLAUDE_PLUGIN_ROOT}/docs/gone.md first."), "skill-variable-literal"),
    ],
)
def test_a_skill_that_no_fix_would_cure_keeps_its_finding(project, text, rule):
    assert left_standing(project, {SKILL: text})["rule"] == rule


@pytest.mark.parametrize(
    "text",
    [
        skill("tools: Read"),
        skill(body="Write the prompt to `${CLAUDE_SKILL_DIR}/tmp/a.txt`, then read ${CLAUDE_SKILL_DIR}/tmp/a.txt."),
        skill(body="Price $ARGUMENTS against the $9 tier."),
        skill("argument-hint: <topic>", body="```bash\nfind . -exec sh -c '\n  FILE=\"$1\"\n' _ {} +\n```"),
        skill("argument-hint: <a> <b>", body="Greet $0:\n```\nName: $1\n```"),
        skill(body="Set SKILL_DIR to this folder, then run `$SKILL_DIR/log.sh`."),
    ],
)
def test_a_skill_that_works_is_quiet_and_is_not_rewritten(project, text):
    project({SKILL: text, ".claude/skills/draft/log.sh": "ls\n"})
    fix("--unsafe-fixes")
    assert (Path(SKILL).read_text(), loud()) == (text, [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Greet $1:\n```\nName: $1\n```", "Greet $0:\n```\nName: $0\n```"),
        ("Count $1.\n```sh\nf() {\n  wc $1\n}\n```", "Count $0.\n```sh\nf() {\n  wc \\$1\n}\n```"),
        ("Run sed on the team's $1.", "Run sed on the team's $0."),
        ("Move ${1} to ${2}.", "Move $0 to $1."),
        ("Run `sh $SKILL_DIR/log.sh`.\n" * 2, "Run `sh ${CLAUDE_SKILL_DIR}/log.sh`.\n" * 2),
        ("Run ${CLAUDE_PLUGIN_ROOT}/skills/draft/log.sh.", "Run ${CLAUDE_PROJECT_DIR}/.claude/skills/draft/log.sh."),
    ],
)
def test_a_body_is_mended_whole(project, before, after):
    project({SKILL: skill("argument-hint: <a> <b>", body=before), ".claude/skills/draft/log.sh": "ls\n"})
    fix("--unsafe-fixes")
    assert (Path(SKILL).read_text(), findings()) == (skill("argument-hint: <a> <b>", body=after), [])


@pytest.mark.parametrize("rule", ["Write(/tmp/notes.json)", "Edit(/tmp/notes.json)"])
def test_a_skills_rule_for_a_file_outside_the_project_starts_at_the_root(project, rule):
    project({SKILL: skill(f"allowed-tools: {rule}")})
    fix("--unsafe-fixes")
    assert Path(SKILL).read_text() == skill("allowed-tools: Edit(//tmp/notes.json)")


def test_a_sole_position_for_free_text_becomes_all_of_it(project):
    project({SKILL: skill("argument-hint: <question>", body="Answer $1")})
    fix("--unsafe-fixes")
    assert Path(SKILL).read_text().endswith("Answer $ARGUMENTS\n")


@pytest.mark.parametrize(
    ("files", "hint"),
    [
        ({SERVERS: {"mcpServers": {"db": {"command": "db", "environment": {"PORT": 1}}}}}, "mend its value"),
        ({SERVERS: {"mcpServers": {"db": {"url": "https://example.com/sse"}}}}, "`sse`"),
        ({SERVERS: {"mcp": {"servers": {"db": {"command": "db"}}}}}, "one map from names to servers"),
        ({".claude/agents/finder.md": agent("tools: Read, mcp__db__search", "mcpServers: db")}, "remove it"),
    ],
)
def test_a_server_that_no_fix_would_cure_keeps_its_finding(project, files, hint):
    assert hint in left_standing(project, files)["help"]
