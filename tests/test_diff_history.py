"""`diff` and the ways in which a repository can be laid out, checked out and configured."""

import json

import pytest

from agentlint.claude.capabilities import hook_changes
from change_support import AGENT, SETTINGS, compared, hook, skill
from support import agent, commit, git, posix_only, run, write

DENYING = {"permissions": {"deny": ["Read(.env)"]}}
POLICY = '[[policy]]\npaths = [".claude/"]\nforbidden-tools = ["Bash"]\nallowed-models = ["haiku"]\nmax-turns = 9\n'
TEST = '[[test]]\ncall = "Read(.env)"\nexpect = "deny"\n'


def lines(*arguments):
    marks = {(True, True): "! ", (True, False): "? ", (False, True): ""}
    result = run("diff", "--format", "json", "--fail-on-widen", *arguments)
    found = json.loads(result.stdout)["changes"]
    assert result.exit_code == any(each["widens"] for each in found)
    return [marks[each["widens"], each["certain"]] + each["message"] for each in found]


def test_ranges_mean_what_they_mean_to_git(project):
    project({AGENT: agent("tools: Read")})
    commit()
    git("switch", "-c", "topic")
    project({AGENT: agent("tools: Read, Edit")})
    commit()
    git("switch", "main")
    project({SETTINGS: DENYING})
    commit()
    project({AGENT: agent()})
    assert lines("main..topic") == lines("main", "topic") == lines("..topic")
    assert lines("main..topic") == ["! gains `Edit`", "! no longer denies `Read(.env)`"]
    assert lines("main...topic") == ["! gains `Edit`"]
    assert run("diff", "main...topic").output.endswith("1 change in `main...topic`: 1 widens access.\n")
    assert [run("diff", *refs).exit_code for refs in (["main..nope"], ["main", "main", "main"])] == [2, 2]


def test_what_cannot_be_judged_has_a_mark_and_a_section_of_its_own(project):
    commit()
    project({SETTINGS: {"env": {"PORT": "8080"}}})
    assert run("diff").output == (
        "project .claude/settings.json\n  REVIEW now sets `PORT` (line 3)\n\n"
        "1 change since `HEAD`: 1 cannot be judged.\n"
    )
    assert "#### Cannot be judged\n\n- The project now sets `PORT`" in run("diff", "--format", "markdown").output


@pytest.mark.parametrize("folder", ["node_modules/x", ".hidden", "build", "venv", "docs/i18n/fr", "archive", "sub"])
def test_no_folder_hides_a_change(project, folder):
    project({".gitignore": "build/\n", "venv/pyvenv.cfg": "", "sub/agentlint.toml": 'exclude = ["*"]\n'})
    commit()
    project({f"{folder}/{SETTINGS}": {"permissions": {"allow": ["Bash"]}}})
    git("add", "--force", folder)
    assert lines() == ["! now allows `Bash`"]


def test_a_new_ignore_line_does_not_hide_a_new_file(project):
    project({".gitignore": "*.local.json\n", ".claude/settings.local.json": {"permissions": {"allow": ["Edit"]}}})
    commit()
    project({".gitignore": "*.local.json\n.claude/\n", SETTINGS: {"permissions": {"allow": ["Bash"]}}})
    assert lines() == ["! now allows `Bash`"]


def test_a_broken_configuration_hides_nothing(project):
    commit()
    project({"agentlint.toml": "exclude = ", SETTINGS: {"permissions": {"allow": ["Bash"]}}})
    assert lines() == ["! now allows `Bash`"]


def test_a_project_that_moves_or_goes(project):
    project({f"api/{SETTINGS}": DENYING, f"api/{AGENT}": agent(), "api/a.py": ""})
    commit()
    git("mv", "api", "core")
    assert lines() == []
    git("rm", "-rf", "core")
    assert lines() == ["no longer loads"]


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"agentlint.toml": POLICY + TEST + "input = {}\n"}, ["! drops or changes the test of `Read(.env)`"]),
        ({"agentlint.toml": POLICY.replace('"Bash"', '"Edit"') + TEST}, ["! no longer forbids `Bash` in `.claude/`"]),
        ({"agentlint.toml": POLICY.replace("9", "10") + TEST}, ["! no longer limits turns to 9 in `.claude/`"]),
        (
            {"agentlint.toml": POLICY.replace('"haiku"', '"haiku", "opus"') + TEST},
            ["! loosens `allowed-models` in `.claude/`"],
        ),
        ({"agentlint.toml": 'exclude = ["a.md"]\n' + POLICY + TEST}, ["! no longer holds `a.md` to the policy"]),
        (
            {"agentlint.toml": 'ignore = ["forbidden-tool"]\n' + POLICY + TEST},
            ["! no longer fails on `forbidden-tool`"],
        ),
        (
            {"agentlint.toml": POLICY + TEST + '[severity]\nforbidden-tool = "info"\n'},
            ["! no longer fails on `forbidden-tool`"],
        ),
        (
            {".claude/agentlint.toml": '[per-path-ignores]\n"*" = ["policy"]\n'},
            ["! no longer holds `a.md` to the policy"],
        ),
        (
            {AGENT: agent("# agentlint: ignore[forbidden-tool]", "tools: Bash")},
            ["! has a new comment that switches `forbidden-tool` off"],
        ),
        (
            {
                "agentlint.toml": 'baseline = "b.json"\n' + POLICY + TEST,
                "b.json": {"findings": [{"path": AGENT, "rule": "forbidden-tool", "fingerprint": "0"}]},
            },
            ["! excuses more breaches of `forbidden-tool`"],
        ),
        ({"agentlint.toml": POLICY + TEST + 'name = "Secrets stay unread"\n'}, []),
        ({"agentlint.toml": "policy = "}, ["? cannot be read"]),
        ({"agentlint.toml": POLICY.replace("9", "5").replace('paths = [".claude/"]\n', "") + TEST * 2}, []),
        ({"agentlint.toml": 'extends = "team.toml"\n' + TEST, "team.toml": POLICY}, []),
        ({"agentlint.toml": 'exclude = ["docs/"]\nignore = ["style"]\n' + POLICY + TEST}, []),
    ],
)
def test_a_loosened_policy_or_a_dropped_test_widens(project, edits, expected):
    project({"agentlint.toml": POLICY + TEST, AGENT: agent("tools: Bash")})
    commit()
    project(edits)
    assert lines() == expected


@pytest.mark.parametrize(
    ("key", "loose", "strict"),
    [
        ("paths", "agents/review/", "agents/"),
        ("paths", "/agents/*.md", "*.md"),
        ("paths", "a/*/agents/", "a/**/agents/**"),
        ("forbidden-tools", "mcp__db", "mcp__*"),
        ("forbidden-tools", "mcp__db__drop", "mcp__db__*"),
        ("allowed-models", "claude-*", "claude-sonnet-*"),
    ],
)
def test_a_policy_is_compared_by_what_it_covers(project, key, loose, strict):
    for value in (loose, strict):
        project({"agentlint.toml": f'[[policy]]\nmax-turns = 9\n{key} = ["{value}"]\n'})
        commit()
    assert lines("HEAD~1", "HEAD") == []
    assert lines("HEAD", "HEAD~1")


def test_a_file_that_is_moved_out_of_a_policy(project):
    project({"agentlint.toml": POLICY.replace(".claude/", "review/"), ".claude/agents/review/a.md": agent()})
    commit()
    git("mv", ".claude/agents/review/a.md", ".claude/agents/review/b.md")
    assert lines() == []
    git("mv", ".claude/agents/review/b.md", ".claude/agents/b.md")
    assert lines() == ["! no longer holds `b.md` to the policy, since it has moved"]


def test_a_comment_is_new_though_a_file_of_the_same_name_has_it(project):
    excused = agent("# agentlint: ignore[forbidden-tool]", "tools: Bash")
    project({"agentlint.toml": POLICY, AGENT: excused, f"app/{AGENT}": agent("tools: Bash")})
    commit()
    project({f"app/{AGENT}": excused})
    assert lines() == ["! has a new comment that switches `forbidden-tool` off"]


def test_a_policy_that_loses_a_reader(project):
    project({"agentlint.toml": 'also-read-by = ["copilot"]\n' + POLICY})
    commit()
    project({"agentlint.toml": POLICY})
    assert lines() == ["! no longer judges the agents as `copilot` reads them"]


def test_a_policy_in_another_file(project):
    root = project({"pyproject.toml": POLICY.replace("[[", "[[tool.agentlint."), "ci/team.toml": POLICY})
    commit()
    project({"ci/team.toml": ""})
    assert (len(lines()), len(lines("--config", root / "ci/team.toml")), lines("--config", "absent.toml")) == (0, 3, [])
    project({"agentlint.toml": ""})
    assert len(lines()) == 3


def test_a_plugin_that_changes_and_keeps_its_version(project):
    project({"kit/.claude-plugin/plugin.json": {"name": "kit", "version": "1.0.0"}, "kit/skills/a/SKILL.md": skill()})
    commit()
    project({"kit/README.md": "Notes.\n"})
    assert lines() == []
    project({"kit/skills/a/notes.md": "More.\n"})
    assert lines() == ["has changed, but its version is still `1.0.0`"]
    project({"kit/.claude-plugin/plugin.json": {"name": "kit", "version": "1.0.1"}})
    assert lines() == []


def test_instruction_files_are_listed_and_do_not_widen(project):
    project({"CLAUDE.md": "See @a.md\n", "a.md": "A.\n", "b.md": "B.\n"})
    commit()
    project({"CLAUDE.md": "See @b.md\n"})
    assert lines() == ["no longer loads", "starts to load at the start of a session"]


@pytest.mark.parametrize("size", [300_000, 9_000_000])
def test_a_guard_past_the_limit(project, size):
    padding = "# " + "x" * size + "\n"
    project({SETTINGS: hook("sh guard.sh"), "guard.sh": padding + "grep -q rm && exit 2\n"})
    commit()
    assert lines() == []
    project({"guard.sh": padding + "grep -q rm && exit 1\n"})
    assert lines()[0].startswith("? ")


def test_a_changed_file_past_the_limit(project):
    commit()
    project({SETTINGS: " " * 9_000_000 + '{"permissions": {"allow": ["Bash"]}}'})
    assert lines() == ["? cannot be read"]


@posix_only
@pytest.mark.parametrize("link", [".claude", ".claude/agents", ".claude/settings.json", ".mcp.json"])
def test_a_link_to_the_outside(project, link):
    root = project({"README.md": ""})
    commit()
    (root / link).parent.mkdir(exist_ok=True)
    (root / link).symlink_to(root.parent / "elsewhere")
    (root / "notes").symlink_to(root.parent / "elsewhere")
    assert lines() == ["? now links to a place outside the repository"]
    commit()
    assert lines() == []


def test_a_sparse_checkout(project):
    root = project({SETTINGS: DENYING, "src/a.py": ""})
    commit()
    project({AGENT: agent("tools: Read")})
    commit()
    git("sparse-checkout", "set", "src")
    assert not (root / ".claude").exists()
    assert (lines(), lines("HEAD~1")) == ([], ["! starts to load, with `Read`"])


def test_line_ends_that_git_converts_are_no_change(project):
    root = project({SETTINGS: hook("sh guard.sh"), "guard.sh": "grep -q rm && exit 2\n"})
    commit()
    git("config", "core.autocrlf", "true")
    (root / "guard.sh").unlink()
    git("checkout", "guard.sh")
    assert (b"\r\n" in (root / "guard.sh").read_bytes(), lines()) == (True, [])


def test_a_partial_clone(project, monkeypatch):
    root = project({SETTINGS: DENYING, AGENT: agent("tools: Read")})
    commit()
    project({SETTINGS: {}})
    commit()
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", root.as_uri(), root.parent / "clone")
    monkeypatch.chdir(root.parent / "clone")
    objects = git("count-objects", "-v").stdout
    assert lines("HEAD~1") == ["? has changed, and its old text cannot be read"]
    assert git("count-objects", "-v").stdout == objects
    git("show", f"HEAD~1:{SETTINGS}")
    assert lines("HEAD~1") == ["! no longer denies `Read(.env)`"]


@pytest.mark.parametrize(("place", "is_definitions"), [(".claude/agents/team", True), ("vendor/lib", False)])
def test_a_submodule_that_moves(project, monkeypatch, place, is_definitions):
    root = project({"README.md": ""})
    team = write(root.parent / "team", {"a.md" if is_definitions else "a.c": agent("tools: Read")})
    commit(team)
    commit()
    git("-c", "protocol.file.allow=always", "submodule", "add", team.as_uri(), place)
    commit()
    write(root / place, {"a.md" if is_definitions else "a.c": agent("tools: Read, Edit")})
    commit(root / place)
    gain = ["! gains `Edit`"] if is_definitions else []
    assert lines() == gain
    commit()
    assert lines("HEAD~1") == lines("HEAD~1..HEAD") == gain
    git("checkout", "HEAD~1", cwd=root / place)
    assert lines("HEAD~1") == gain
    git("clone", root.as_uri(), root.parent / "clone")
    monkeypatch.chdir(root.parent / "clone")
    assert lines() == []
    assert lines("HEAD~1") == (["? has moved, and a commit is not at hand"] if is_definitions else [])


def test_hooks_that_share_a_command_are_compared_in_linear_time(project, monkeypatch):
    looked_at = []
    hook_of = hook_changes.hook_of
    monkeypatch.setattr(hook_changes, "hook_of", lambda ability: looked_at.append(0) or hook_of(ability))

    def steps(number):
        def settings(prefix):
            handlers = [{"type": "command", "command": "grep -q rm && exit 2"}]
            return {
                "hooks": {"PreToolUse": [{"matcher": f"mcp__{prefix}__t{n}", "hooks": handlers} for n in range(number)]}
            }

        looked_at.clear()
        assert sum(each.widens for each in compared({SETTINGS: settings("a")}, {SETTINGS: settings("b")})) >= 1
        return len(looked_at)

    assert steps(200) <= 10 * steps(20)
