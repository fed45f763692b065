"""What a plugin's users get when they install it."""

import pytest

from support import agent, posix_only, rules, write

KIT = {"plugins/kit/.claude-plugin/plugin.json": {"name": "kit"}}
WORKING = KIT | {"plugins/kit/agents/finder.md": agent()}


def marketplace(*others):
    entries = [{"name": "kit", "source": "./plugins/kit"}, *others]
    return {".claude-plugin/marketplace.json": {"name": "team", "owner": {"name": "Team"}, "plugins": entries}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, ["empty-plugin"]),
        ({"rules/a.md": "Be brief.\n", "rules/b.md": "Be kind.\n"}, ["empty-plugin"]),
        ({".claude/agents/finder.md": agent()}, ["empty-plugin"]),
        ({".claude-plugin/agents/finder.md": agent()}, ["agent-not-discovered"]),
        ({"bin/tidy": "#!/bin/sh\n"}, []),
        ({"agents/finder.md": agent(), "rules/a.md": "Be brief.\n"}, ["file-not-read"]),
    ],
)
def test_a_plugin_that_delivers_nothing_earns_one_finding(tmp_path, files, expected):
    write(tmp_path / "plugins/kit", files)
    assert rules(write(tmp_path, marketplace() | KIT)) == expected


@pytest.mark.parametrize(
    ("folder", "entries", "expected"),
    [
        ("plugins/extra", [], ["plugin-not-listed"]),
        ("plugins/_template", [], []),
        ("examples/extra", [], []),
        ("plugins/extra", [{"name": "extra", "source": {"source": "github", "repo": "team/extra"}}], []),
    ],
)
def test_a_plugin_that_is_not_listed(tmp_path, folder, entries, expected):
    write(tmp_path / folder, {".claude-plugin/plugin.json": {"name": "extra"}, "agents/finder.md": agent()})
    assert rules(write(tmp_path, marketplace(*entries) | WORKING)) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("${CLAUDE_PLUGIN_ROOT}/../../shared/style.md", ["plugin-reaches-outside"]),
        ("${CLAUDE_SKILL_DIR}/../../../../shared/style.md", ["plugin-reaches-outside"]),
        ("${CLAUDE_SKILL_DIR}/../../agents/finder.md", []),
    ],
)
def test_a_plugin_that_reaches_outside(tmp_path, path, expected):
    skill = {"plugins/kit/skills/tidy/SKILL.md": f"---\ndescription: Tidies.\n---\nRead {path}.\n"}
    assert rules(write(tmp_path, marketplace() | WORKING | skill | {"shared/style.md": "Be brief.\n"})) == expected


@pytest.mark.parametrize(
    "line", ['. "$(dirname "$0")/../../../shared/lib.sh"', '. "$CLAUDE_PLUGIN_ROOT/../../shared/lib.sh"']
)
def test_a_hooks_script_that_reaches_outside(tmp_path, line):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": '"${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"'}]}]}}
    write(tmp_path / "plugins/kit/hooks", {"hooks.json": hooks, "run.sh": f"#!/bin/sh\n{line}\n"})
    assert rules(write(tmp_path, marketplace() | KIT | {"shared/lib.sh": "true\n"})) == ["plugin-reaches-outside"]


@posix_only
@pytest.mark.parametrize(
    ("target", "expected"),
    [("shared/judge.md", "unknown-tool"), ("plugins/kit/src/judge.md", "agent-not-discovered")],
)
def test_installing_copies_an_agent_that_is_linked_from_elsewhere_in_the_marketplace(tmp_path, target, expected):
    write(tmp_path, marketplace() | WORKING | {target: agent("tools: Read, Grpe", name="judge")})
    (tmp_path / "plugins/kit/agents/judge.md").symlink_to(tmp_path / target)
    assert rules(tmp_path) == [expected]
