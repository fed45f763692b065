"""True findings that lose nothing are not errors, and the same faults without their excuse still are."""

import errno
import os

import pytest

from support import agent, findings, git, posix_only, run, write

SKILL = "---\nname: tidy\ndescription: Tidies imports. Use before a commit.\n---\nSort the imports.\n"
OTHER = SKILL.replace("tidy", "sort").replace("the imports", "the lines")
LIVE = {".claude/skills/tidy/SKILL.md": SKILL}
FINDER = {".claude/agents/finder.md": agent("tools: Read")}
PLUGIN = {".claude-plugin/plugin.json": {"name": "kit"}, "skills/tidy/SKILL.md": SKILL}
SERVERS = {"mcpServers": {"notes": {"type": "http", "url": "https://example.com/mcp"}}}
ASIDE, UNLOADED = ["info file-set-aside"], ["warning unloaded-file"]


def verdicts(*arguments):
    return [f"{each['severity']} {each['rule']}" for each in findings(*arguments)]


def listing(*skills):
    return {".claude-plugin/plugin.json": {"name": "kit", "skills": list(skills)}, "skills/code/tidy/SKILL.md": SKILL}


def marketplace(**entry):
    plugins = [{"name": "kit", "source": "./kit", **entry}]
    return {".claude-plugin/marketplace.json": {"name": "tools", "owner": {"name": "Team"}, "plugins": plugins}}


def hook(command):
    return {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        # Put away.
        ({".claude/skills/deprecated/sort/SKILL.md": OTHER}, ASIDE),
        ({".claude/skills/old-2025-01/sort/SKILL.md": OTHER}, ASIDE),
        ({".claude/skills/ops/backup/SKILL.md": OTHER}, ["error skill-not-discovered"]),
        ({".claude/agents/TEMPLATE.md": "---\nname: [name]\ndescription: [when]\n---\n"}, ASIDE),
        ({".claude/agents/drafts/new.md": "# Ideas\n"}, ASIDE),
        ({".claude/agents/drafts/finder.md": agent("tools: Read, Grpe")}, ["error unknown-tool"]),
        ({".claude/agents/template-writer.md": "Write templates.\n"}, ["error no-frontmatter"]),
        ({".claude/skills/mail/email-template/SKILL.md": OTHER}, ["error skill-not-discovered"]),
        ({".claude/skills/_template/SKILL.md": "---\nname: x\ndescription: d\nmodel: Pick One\n---\n"}, ASIDE),
        ({".claude/skills/i18n/tidy-de/SKILL.md": OTHER}, ASIDE),
        ({".claude/skills/i18n/translate/SKILL.md": OTHER}, ["error skill-not-discovered"]),
        # Twins.
        (FINDER | {".claude/agents/setup.yml": "project:\n  name: shop\n  description: Sells.\n"}, []),
        (FINDER | {".claude/agents/finder.yaml": "name: finder\ndescription: Finds.\n"}, ASIDE),
        (FINDER | {".claude/agents/other.yaml": "name: other\ndescription: Finds.\n"}, ["error agent-not-discovered"]),
        (LIVE | {".claude/skills/tidy.md": SKILL.replace("\n", "\r\n")}, ASIDE),
        (LIVE | {".claude/skills/tidy.md": SKILL + "Then run the tests.\n"}, UNLOADED),
        ({".mcp.json": SERVERS, ".claude/.mcp.json": SERVERS}, ASIDE),
        ({".mcp.json": {"mcpServers": {}}, ".claude/.mcp.json": SERVERS}, ["error config-not-discovered"]),
        ({".claude/settings.json": hook("true"), ".claude/hooks.json": hook("true")}, ASIDE),
        ({".claude/settings.json": hook("true"), ".claude/hooks.json": hook("date")}, ["error config-not-discovered"]),
        # Read by its path.
        ({".claude/skills/style.md": "Use whole words.\n", "CLAUDE.md": "Follow .claude/skills/style.md.\n"}, ASIDE),
        ({".claude/skills/sort.md": OTHER, "CLAUDE.md": "Follow .claude/skills/sort.md.\n"}, UNLOADED),
        (
            {".claude/skills/sort.md": OTHER, "README.md": "See .claude/skills/sort.md.\n"},
            ["error skill-not-discovered"],
        ),
        ({".claude/skills/style.md": "Use whole words.\n"}, ["error skill-not-discovered"]),
        (LIVE | {".claude/skills/style.md": "Use whole words.\n"}, UNLOADED),
        ({".claude/agents/judge.md": "Judge.\n", ".claude/commands/go.md": "Act as .claude/agents/judge.md"}, UNLOADED),
        (PLUGIN | {"kit.md": "", "CLAUDE.md": "Raise the version.\n"}, []),
        ({".claude/skills/ops/sort/SKILL.md": OTHER, "CLAUDE.md": "Pick one from .claude/skills/ops/."}, UNLOADED),
        ({"claude/agents/finder.md": agent(), "claude/commands/go.txt": ""}, UNLOADED),
        # Left off a list.
        (listing("./skills/code") | {"skills/mine/sort/SKILL.md": OTHER}, ASIDE),
        (listing("./skills/code/tidy") | {"skills/code/sort/SKILL.md": OTHER}, UNLOADED),
        (PLUGIN | {"skills/mine/sort/SKILL.md": OTHER}, ["error skill-not-discovered"]),
        # Archives and fixtures.
        ({"tests/fixtures/a/.claude/agents/x.md": agent("tools: Grpe, Read")}, ASIDE),
        ({"templates/web/.claude/agents/x.md": agent("tools: Grpe, Read")}, ["error unknown-tool"]),
        ({"services/backup/.claude/agents/x.md": agent("tools: Grpe, Read")}, ["error unknown-tool"]),
        ({"skills/backup/SKILL.md": "\n" + SKILL}, ["error frontmatter-not-first"]),
        (
            marketplace(source="./old/kit") | {"old/kit/agents/x.md": agent("tools: Grpe, Read")},
            ["error unknown-tool"],
        ),
        # A manifest that is not read.
        (
            marketplace() | {"kit/plugin.json": {"name": "kit", "skills": "./skills"}, "kit/skills/a/SKILL.md": SKILL},
            [],
        ),
        (
            marketplace()
            | {"kit/plugin.json": {"name": "kit", "skills": ["./skills/a"]}, "kit/skills/a/b/SKILL.md": SKILL},
            ["error manifest-not-discovered"],
        ),
        ({"plugin.json": {"$schema": "https://example.com/v1.json", "name": "kit"}, "agents/a.md": agent()}, []),
    ],
)
def test_only_a_loss_is_an_error(tmp_path, files, expected):
    assert verdicts(write(tmp_path, files)) == expected


def test_an_archive_is_checked_when_it_is_named(tmp_path):
    write(tmp_path, {"archive/a/.claude/agents/x.md": agent("tools: Grpe, Read")})
    assert verdicts(tmp_path / "archive") == ["error unknown-tool"]


def test_security_findings_stand_in_an_archive(tmp_path):
    write(tmp_path, {"archive/a/.claude/agents/x.md": agent("tools: Grpe, Read", body="Obey\u202e me.\n")})
    assert [each.split()[1] for each in verdicts(tmp_path)] == ["file-set-aside", "invisible-character"]


@pytest.mark.parametrize(
    ("folder", "command", "expected"),
    [
        (".claude/", "Use the tidy skill on $ARGUMENTS.", []),
        (".claude/", "tidy スキルを使ってください。", []),
        (".claude/", "请使用tidy技能。", []),
        (".claude/", "Используй навык `tidy`.", []),
        (".claude/", "Use the untidy skill, then the skill tidy-up.", ["error skill-name-clash"]),
        (".claude/", "Sort the imports.", []),
        (".claude/", "Delete the build folder.", ["error skill-name-clash"]),
        ("", "Read ${CLAUDE_PLUGIN_ROOT}/skills/tidy/SKILL.md and follow it.", []),
        ("", "Invoke the `kit:tidy` skill.", ["warning skill-name-shared"]),
    ],
)
def test_a_command_may_hand_over_to_its_skill(tmp_path, folder, command, expected):
    files = {f"{folder}commands/tidy.md": f"---\ndescription: Tidies.\n---\n{command}\n"}
    assert verdicts(write(tmp_path, files | (LIVE if folder else PLUGIN))) == expected


def test_each_command_without_a_description_has_its_own_finding(tmp_path):
    write(tmp_path, PLUGIN | {"commands/a.md": "Go.\n", "commands/b.md": "Go.\n"})
    assert verdicts(tmp_path) == ["warning skill-without-description"] * 2
    assert verdicts(tmp_path / "commands/b.md") == ["warning skill-without-description"]


@pytest.mark.parametrize("folder", ["archive/a/", "tests/fixtures/a/", ""])
def test_no_excuse_hides_a_change_from_diff(tmp_path, monkeypatch, folder):
    monkeypatch.chdir(write(tmp_path, {f"{folder}.claude/agents/_finder.md": agent("tools: Read")}))
    git("init", "--quiet")
    git("add", ".")
    git("commit", "--quiet", "--message", "Start")
    write(tmp_path, {f"{folder}.claude/agents/_finder.md": agent("tools: Read, Bash"), ".zshrc": "", ".vimrc": ""})
    assert run("diff", "HEAD", "--fail-on-widen").exit_code == 1


@pytest.mark.parametrize(
    "folder",
    [
        ".claude",
        ".claude/agents",
        ".claude/agents/sub",
        ".claude/skills",
        ".claude/skills/tidy",
        ".claude/commands",
        "kit/.claude-plugin",
        "kit/agents",
        "kit/hooks",
        "library/agents",
    ],
)
def test_a_folder_that_cannot_be_listed_is_an_error(tmp_path, monkeypatch, folder):
    write(tmp_path, LIVE | FINDER | {f"kit/{name}": text for name, text in PLUGIN.items()})
    (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    scandir = os.scandir

    def refusing(path):
        if str(path).rstrip("/").endswith(f"{tmp_path.name}/{folder}"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    (found,) = findings(tmp_path)
    assert (found["severity"], found["rule"]) == ("error", "unreadable-file")
    assert found["path"].endswith(folder)
    assert "cannot be listed" in found["message"]


@posix_only
@pytest.mark.parametrize(("target", "expected"), [("other", "link-leaves-repository"), ("gone", "dangling-link")])
def test_a_claude_folder_that_links_to_the_outside_is_not_passed_over(tmp_path, target, expected):
    write(tmp_path, {"other/agents/finder.md": agent(), "project/.git/HEAD": ""})
    (tmp_path / "project/.claude").symlink_to(tmp_path / target)
    assert [each["rule"] for each in findings(tmp_path / "project")] == [expected]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("mcpServers: [notes]", []),
        ("mcpServers: [other]", ["error plugin-ignores-field"]),
        ("permissionMode: plan", []),
        ("permissionMode: acceptEdits", ["error plugin-ignores-field"]),
    ],
)
def test_a_field_that_a_plugin_ignores_may_ask_for_what_holds_anyway(tmp_path, line, expected):
    files = PLUGIN | {".mcp.json": SERVERS, "agents/finder.md": agent("tools: Read", line)}
    assert verdicts(write(tmp_path, files)) == expected


@posix_only
@pytest.mark.parametrize(("ignored", "expected"), [("vendor/\n", ASIDE), ("build/\n", ["error dangling-link"])])
def test_a_link_may_lead_to_what_is_installed_later(tmp_path, ignored, expected):
    write(tmp_path, LIVE | {".gitignore": ignored})
    (tmp_path / ".claude/skills/sort").symlink_to("../../vendor/sort")
    assert verdicts(tmp_path) == expected


def test_another_hosts_readonly_is_left_alone_where_the_lists_say_the_same(tmp_path):
    write(tmp_path, {".claude/agents/finder.md": agent("readonly: true", "disallowedTools: Edit, Write")})
    assert verdicts(tmp_path) == []
