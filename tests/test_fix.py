"""The fix loop, in memory. Where a test needs a faulty fix, a stand-in for `check` offers it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agentlint import capabilities, paths
from agentlint.engine.fix import Held, mend
from agentlint.engine.run import check
from agentlint.engine.vetting import vetted
from agentlint.finding import Finding, Fix, Place, Severity
from agentlint.hosts import HOSTS
from agentlint.project.discovery import discover
from agentlint.project.files import DiskFiles, OverlayFiles
from agentlint.project.workspace import Workspace
from agentlint.source import Edit
from support import agent

AGENT = ".claude/agents/finder.md"
pytestmark = pytest.mark.usefixtures("project")


def workspace(files):
    return Workspace(HOSTS, OverlayFiles(DiskFiles(), {paths.absolute(name): data for name, data in files.items()}))


def fixed(files, check=check, unsafe=False):
    files = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    mended = mend(workspace(files), [paths.absolute(".")], check, unsafe=unsafe)
    new = {paths.relative(path, paths.absolute(".")): rewrite.new for path, rewrite in mended.rewrites.items()}
    return files | new, mended


def applied(mended):
    return sum(rewrite.fixes for rewrite in mended.rewrites.values())


def offering(*replacements):
    """Reports each old text, with a fix that claims to be safe."""

    def stand_in(workspace, targets):
        outcome, findings = check(workspace, targets), []
        for path in outcome.files:
            text = workspace.files.read(path).decode()
            for old, new in replacements:
                if (start := text.find(old)) >= 0:
                    fix = Fix("replace", (Edit(start, start + len(old), new),), safe=True)
                    findings.append(Finding("rule", Severity.ERROR, old, "", Place(path, 1, 1, 1, "", 1), (), fix, ()))
        return outcome._replace(findings=findings)

    return stand_in


@pytest.mark.parametrize(
    "dress",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: text.encode().replace("é".encode(), b"\xe2\x82 \xef\xbf\xbd\xff\xfe"),
    ],
)
def test_only_the_faulty_bytes_change(dress):
    before = "---\n# Café\nname: 'finder'\ndescription: Café: é\nallowed-tools:  \"Read\"\n---\nCafé"
    after = before.replace("allowed-tools", "tools").replace("Café: é", '"Café: é"')
    files, mended = fixed({AGENT: dress(before)})
    assert (files[AGENT], applied(mended), mended.outcome.findings) == (dress(after), 2, [])


def test_moved_text_keeps_its_undecoded_bytes():
    header = b"---\nname: a\ndescription: \xe8\n---\n"
    assert fixed({AGENT: b"# \xe9\n" + header}, unsafe=True)[0][AGENT] == header + b"# \xe9\n"


def test_utf_16_settings_stay_utf_16():
    text = '{"includeCoAuthoredBy": "false"}'
    files, _ = fixed({".claude/settings.json": text.encode("utf-16")}, unsafe=True)
    assert files[".claude/settings.json"] == text.replace('"false"', "false").encode("utf-16")


def test_a_fix_that_grants_waits_for_the_flag():
    _, mended = fixed({AGENT: agent("tools: Read, Grpe")})
    assert (mended.rewrites, mended.held) == ({}, {Held.UNSAFE: 1})
    assert fixed({AGENT: agent("tools: Read, Grpe")}, unsafe=True)[0][AGENT] == agent("tools: Read, Grep").encode()


@pytest.mark.parametrize(
    ("replacement", "reason"),
    [
        (("Read", "Bash"), Held.WIDENS),
        (("Read", "Raed"), Held.DISABLES),
        (("Read", '"a" "b"'), Held.UNPARSED),
        (("Read", "Read "), Held.NO_CURE),
    ],
)
def test_a_bad_fix_is_dropped_and_its_neighbour_applied(replacement, reason):
    files, mended = fixed({AGENT: agent("tools: Read", "color: rde")}, offering(replacement, ("rde", "red")))
    assert (files[AGENT], mended.held) == (agent("tools: Read", "color: red").encode(), {reason: 1})
    assert not any(finding.fix and finding.fix.safe for finding in mended.outcome.findings)


@pytest.mark.parametrize(
    ("new", "is_safe"), [("Read", True), ("Read, Bash", False), ('"a" "b"', None), ("Read, Read ", None)]
)
def test_one_fix_is_vetted_as_the_loop_would(new, is_safe):
    files, path = workspace({AGENT: agent("tools: Read, Read").encode()}), paths.absolute(AGENT)
    stand_in = offering(("Read, Read", new))
    (finding,) = vetted(files, path, stand_in(files, [path]).findings, stand_in)
    assert (finding.fix and finding.fix.safe) == is_safe


def test_two_fixes_that_widen_only_together():
    before = agent("tools: Read, Edit", "disallowedTools: Edit", "color: red")
    files, mended = fixed({AGENT: before.replace(", Edit", " #")}, offering((" #", ", Edit"), ("disallowedTools", "x")))
    assert (files[AGENT], mended.held) == (before.encode(), {Held.WIDENS: 1})


def test_a_fix_that_makes_other_files_load_widens():
    plugin = {".claude-plugin/plugin.json": '{"name": "p", "version": 1}', "agents/a.md": agent("allowed-tools: Read")}
    files, mended = fixed(plugin, offering((": 1", ': "1"'), ("allowed-tools", "tools")))
    assert (files["agents/a.md"], mended.held) == (agent("tools: Read").encode(), {Held.WIDENS: 1})


def test_even_an_unsafe_fix_may_not_void_a_file():
    _, mended = fixed({".claude/settings.json": '{"plugins": ["a"]}'}, offering(("plugins", "enabledPlugins")), True)
    assert (mended.rewrites, mended.held) == ({}, {Held.REFUSED: 1})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "description: Finds.\n<example>\nuser: hi\n</example>\n# Keep it narrow.\nallowed-tools: Read\n---\n",
            "description: |\n  Finds.\n  <example>\n  user: hi\n  </example>\n# Keep it narrow.\ntools: Read\n---\n",
        ),
        (
            "description: Finds:\n# Cheap.\nmodel: haiku\n---\n",
            "description: |\n  Finds:\n# Cheap.\nmodel: haiku\n---\n",
        ),
        ("description: Use: x\n<example>\nuser: hi\n---\n", "description: |\n  Use: x\n  <example>\n  user: hi\n---\n"),
        ("description: Finds.\ntools:\n- Read\n\n", "description: Finds.\ntools:\n- Read\n---\n\n"),
        ("description: Finds.\n\ntools: Read\n\n", "description: Finds.\n\ntools: Read\n\n"),
    ],
)
def test_a_header_fix_swallows_no_key_or_comment(before, after):
    files, _ = fixed({AGENT: f"---\nname: a\n{before}Go.\n"}, unsafe=True)
    assert files[AGENT].decode() == f"---\nname: a\n{after}Go.\n"


def test_names_with_commas_become_a_list():
    text = '{"a": {"description": "Finds.", "prompt": "Go.", "tools": "Read, Grep"}}'
    files, _ = fixed({"agents.json": text}, unsafe=True)
    assert files["agents.json"].decode() == text.replace('"Read, Grep"', '["Read", "Grep"]')


def test_a_command_needs_no_header_to_be_fixed():
    files, _ = fixed({".claude/commands/a.md": "Tidy teh code.\n"}, offering(("teh", "the")))
    assert files[".claude/commands/a.md"] == b"Tidy the code.\n"


def test_a_fix_is_not_applied_to_other_bytes_than_it_was_made_for(project):
    project({AGENT: agent("allowed-tools: Read")})

    def then_edit(workspace, targets):
        outcome = check(workspace, targets)
        project({AGENT: agent("model: haiku", "allowed-tools: Read")})
        return outcome

    mended = mend(Workspace(HOSTS, DiskFiles()), [paths.absolute(".")], then_edit)
    assert (mended.rewrites, mended.held) == ({}, {Held.CHANGED: 1})


def test_a_folder_full_of_fixes():
    files, mended = fixed({f"agents/{n}.md": agent("allowed-tools: Read", name=f"a{n}") for n in range(120)})
    assert (applied(mended), files["agents/7.md"]) == (120, agent("tools: Read", name="a7").encode())


def test_fixes_that_undo_each_other_change_nothing():
    _, mended = fixed({AGENT: agent("color: red")}, offering(("red", "blue"), ("blue", "red")))
    assert (mended.rewrites, mended.held) == ({}, {Held.NO_CURE: 1})


def test_a_header_with_several_faults_is_mended_whole_or_not_at_all():
    files, _ = fixed({AGENT: "\n" + agent("model:haiku")}, unsafe=True)
    assert files[AGENT] == agent("model: haiku").encode()
    _, mended = fixed({AGENT: "\n" + agent('model: "haiku')}, unsafe=True)
    assert (mended.rewrites, mended.held) == ({}, {Held.UNPARSED: 1})


def test_files_that_a_mended_manifest_brings_in_are_mended_too():
    plugin = {".claude-plugin/plugin.json": '{"name": "p", "Agents": ["./x/a.md"]}', "x/a.md": agent("tools: read")}
    assert fixed(plugin, unsafe=True)[0]["x/a.md"] == agent("tools: Read").encode()


TOOLS = ["Read", "read", "Edit", "MultiEdit", "LS", "Bash", "bash", "Task", "Grpe", "Grep", "git", "mcp__db"]
TOOL_LINES = st.builds(
    lambda key, form, names: f"{key}:{form(names)}",
    st.sampled_from(["tools", "allowed-tools", "Tools", "disallowedTools", "disallowed_tools"]),
    st.sampled_from(
        [
            lambda names: " " + ", ".join(names),
            lambda names: f" {names}",
            lambda names: "".join(f"\n  - {name}" for name in names),
        ]
    ),
    st.lists(st.sampled_from(TOOLS), max_size=4),
)
OTHER_LINES = st.sampled_from(
    [
        *("max_turns: 3", "maxTurns: 9", "memory: Project", "permissionMode: Plan", "background: yes", "model: sonet"),
        *("model:haiku", "note: a: b", "# comment", "<example>", "isolation: Worktree", "mcpServers:\n  db:"),
    ]
)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(TOOL_LINES | OTHER_LINES, max_size=5),
    st.sampled_from(["", "", "", "\n"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([AGENT, "agents/finder.md"]),
    st.booleans(),
)
def test_fixes_settle_parse_and_never_widen_when_safe(lines, preamble, newline, path, unsafe):
    def documents(files):
        return discover(workspace(files), [paths.absolute(".")]).documents

    before = {path: (preamble + agent(*lines)).replace("\n", newline).encode()}
    before |= {} if path == AGENT else {".claude-plugin/plugin.json": b'{"name": "p"}'}
    after, _ = fixed(before, unsafe=unsafe)
    assert fixed(after, unsafe=unsafe)[0] == after
    assert after == before or not any(document.fault for document in documents(after))
    assert after[path].count(b"\n") == after[path].count(newline.encode())
    assert unsafe or not any(each.widens for each in capabilities.changes(documents(before), documents(after)))
