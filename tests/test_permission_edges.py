"""Decisions on which the differential tests once disagreed. Each expectation is what Claude Code 2.1.358 does."""

import pytest

from agentlint.claude.permissions import Call, PermissionState, listed
from agentlint.claude.permissions.procedure import decide


def effect(call, mode="default", **lists):
    entries = [entry for name, rules in lists.items() for entry in listed(name, rules)]
    call = Call("Bash", call) if isinstance(call, str) else call
    return decide(call, PermissionState(entries, "/project", "/home/user", mode)).effect


@pytest.mark.parametrize(
    ("command", "wanted"),
    [("git push", "ask"), ("git push &", "ask"), ("(git push)", "deny"), ("xargs git push", "deny")],
)
def test_an_exact_ask_beats_a_wildcard_deny_only_in_a_plain_line(command, wanted):
    assert effect(command, ask=["Bash(git push)"], deny=["Bash(git push *)"]) == wanted


@pytest.mark.parametrize(("command", "wanted"), [("make a | ls b", "deny"), ("make a && ls b", "ask")])
def test_a_wildcard_reaches_across_a_pipe(command, wanted):
    assert effect(command, deny=["Bash(make * b)"]) == wanted


@pytest.mark.parametrize(
    ("command", "wanted"), [("npm x &", "allow"), ("(ls)", "allow"), ("ls &", "ask"), ("make &", "ask")]
)
def test_all_of_bash_does_not_cover_an_allowed_command_in_the_background(command, wanted):
    assert effect(command, allow=["Bash", "Bash(make)"]) == wanted


@pytest.mark.parametrize(
    ("command", "wanted"), [("xargs git push x", "allow"), ("xargs git diff x", "ask"), ("xargs make a b", "ask")]
)
def test_behind_xargs_a_rule_must_end_in_a_wildcard_and_the_command_take_no_files(command, wanted):
    assert effect(command, allow=["Bash(git *)", "Bash(make * b)"]) == wanted


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        *((command, "allow") for command in ("time rm b.py", "CI=1 mkdir b", "nice sed -n 1p src/a.py")),
        *((command, "ask") for command in ("time touch b.py", "CI=1 touch b.py", "env sed -i 's/a/b/' b.py")),
    ],
)
def test_accept_edits_sees_through_wrappers_except_for_touch(command, wanted):
    assert effect(command, "acceptEdits") == wanted


@pytest.mark.parametrize(
    ("command", "wanted"), [("cd ./src && cat a", "allow"), ("cd ./src; cat a", "ask"), ("cd src && cat a", "ask")]
)
def test_a_read_deny_rule_needs_a_sure_folder(command, wanted):
    assert effect(command, deny=["Read(.env)"]) == wanted


@pytest.mark.parametrize(("command", "wanted"), [("ls | xargs grep x", "ask"), ("ls | xargs echo", "allow")])
def test_a_read_deny_rule_needs_the_names_of_the_files(command, wanted):
    assert effect(command, deny=["Read(.env)"]) == wanted


def test_git_after_cd_asks_before_the_folder_is_checked():
    assert effect("cd src && git push", deny=["Read(src/)"]) == "ask"


@pytest.mark.parametrize(("path", "wanted"), [("~/a", "allow"), ("~/.npmrc", "ask"), ("~/.vscode/a", "ask")])
def test_an_edit_rule_grants_no_read_of_a_protected_path(path, wanted):
    assert effect(Call("Read", path), allow=["Edit(~/**)"]) == wanted
