"""Whatever one file holds, it gets a finding or a pass, and its neighbour is still checked."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlint.hosts import HOSTS
from agentlint.rules.fixtures import Fixture
from support import agent, findings, posix_only, run, write

BAD, NEIGHBOUR = ".claude/agents/bad.md", {".claude/agents/neighbour.md": agent("tools: Read, Grpe", name="neighbour")}
ALIASES = ["a0: &a0 [x, x]", *(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 60))]


def verdict():
    """The rules that the bad file draws."""
    found = findings()
    assert [f["rule"] for f in found if f["path"].endswith("neighbour.md")] == ["unknown-tool"]
    return [f["rule"] for f in found if not f["path"].endswith("neighbour.md")]


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        (BAD, lambda: agent(body="x" * 9_000_000), ["limit-exceeded"]),
        (BAD, lambda: agent("deep: " + "[" * 10_000 + "]" * 10_000), ["limit-exceeded"]),
        (BAD, lambda: agent("deep:\n" + "- " * 10_000 + "x"), ["limit-exceeded"]),
        (BAD, lambda: agent(*ALIASES), ["limit-exceeded"]),
        (BAD, lambda: agent("hooks:\n  Stop: &loop [*loop]"), ["invalid-yaml"]),
        (BAD, lambda: agent("note: a\0b"), ["invalid-yaml"]),
        (BAD, lambda: agent("maxTurns: " + "9" * 5000), ["invalid-max-turns"]),
        (BAD, lambda: bytes(range(1, 256)), ["no-frontmatter"]),
        (".claude/settings.json", lambda: "[" * 10_000 + "]" * 10_000, ["limit-exceeded"]),
        (".claude/settings.json", lambda: json.dumps({"//": [0] * 100_001}), ["limit-exceeded"]),
        (".claude/settings.json", lambda: '{"//": ' + "9" * 5000 + "}", []),
        (".claude/settings.json", lambda: "{" + '"//": 1,' * 100_002 + '"//": 2}', ["limit-exceeded"]),
        (".claude-plugin/plugin.json", lambda: {"name": "k", "skills": "./" + "a/" * 50_000}, ["component-not-found"]),
        (".claude-plugin/plugin.json", lambda: {"name": "k", "skills": "./\0/\ud800" * 99}, ["component-not-found"]),
        (".claude/commands/run.md", lambda: " !`git status`" * 400_000, []),
        (".gitignore", lambda: "*a" * 13 + "*b\n[z-a]\n\\", []),
    ],
)
def test_hostile_text(project, path, content, expected):
    project(NEIGHBOUR | {path: content(), "a" * 100 + "/note.txt": ""})
    assert verdict() == expected


@posix_only
def test_a_pipe_is_not_opened(project):
    os.mkfifo(project(NEIGHBOUR) / BAD)
    assert verdict() == ["unreadable-file"]


@pytest.mark.parametrize(("target", "expected"), [("bad.md", ["dangling-link"]), (".", [])])
def test_a_loop_of_links_ends(project, target, expected):
    os.symlink(target, project(NEIGHBOUR) / BAD)
    assert verdict() == expected


@pytest.mark.parametrize("link", [BAD, ".claude/agents/more", ".claude/skills", ".mcp.json"])
def test_text_from_outside_the_repository_reaches_no_report(project, tmp_path, link):
    outside = write(tmp_path / "outside", {"private/SKILL.md": "---\nname: private\nmodel: private model\n---\n"})
    os.symlink(outside / "private/SKILL.md" if "." in link[-5:] else outside, project(NEIGHBOUR) / link)
    assert verdict() == ["link-leaves-repository"]
    assert "private" not in run("check").output


@posix_only
@pytest.mark.skipif(os.name != "nt" and os.geteuid() == 0, reason="root reads every file")
def test_an_unreadable_file(project):
    (project(NEIGHBOUR | {BAD: agent()}) / BAD).chmod(0)
    assert verdict() == ["unreadable-file"]


@posix_only
def test_a_closed_pipe_ends_the_run_quietly(project):
    project(NEIGHBOUR)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "agentlint", "check"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_named(project):
    project(NEIGHBOUR)
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-m", "agentlint", "check"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"agentlint: cannot write the output: No space left on device\n")


def test_check_writes_nothing(project):
    root = project(NEIGHBOUR)
    before = sorted(root.parent.rglob("*"))
    assert run("check").exit_code == 1
    assert sorted(root.parent.rglob("*")) == before


PROJECTS = [
    {name: path.read_bytes() for name, path in fixture.files("bad").items()}
    for host in HOSTS
    for fixture in Fixture.every(host.name)
    if not fixture.setup
]
SPLINTERS = [
    *(b"", b"null", b"[]", b"{}", b"3", b"true", b'""', b'[{"a": []}]', b'"\\ud800"', b'"\\u0000"', b"---", b"\r"),
    *(b"\n", b"\t", b": ", b" #", b"*", b"&a ", b"(", b")", b'"', b"'", b"\\", b"${", b"`", b"|", b"..", b"\xff"),
]


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 400)))
@given(st.data())
def test_a_damaged_fixture_never_crashes_a_command(data):
    files = dict(data.draw(st.sampled_from(PROJECTS)))
    for _ in range(data.draw(st.integers(1, 3))):
        name = data.draw(st.sampled_from(sorted(files)))
        tokens = re.findall(
            rb'(?s)"[^"\n]*"|\[[^\[\]]*\]|\{[^{}]*\}|\w+|.' if data.draw(st.booleans()) else rb"(?s)\w+|.", files[name]
        ) or [b""]
        tokens[data.draw(st.integers(0, len(tokens) - 1))] = data.draw(st.sampled_from(SPLINTERS))
        files[name] = b"".join(tokens)
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), files)
        for command in (["check", "--select", "all"], ["show"]):
            result = run(*command, folder)
            assert result.exit_code in (0, 1) or "bug" not in result.stderr, result.stderr
