"""The matcher grammar."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlint.claude.hooks.matcher import Form, Matcher


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("", "Bash", True),
        ("*", "Bash", True),
        (" ", "Bash", False),
        ("Edit", "NotebookEdit", False),
        ("Edit$", "NotebookEdit", True),
        ("Edit , Write|", "Write", True),
        ("code-reviewer", "senior-code-reviewer", False),
        ("Edit, mcp__.*", "Edit", False),
        ("(?<t>Bash)", "Bash", True),
        ("(?i:bash)", "Bash", True),
        ("(?i)bash", "Bash", False),
        (r"\ABash\Z", "Bash", False),
        ("^(mcp__a__.*|mcp__b__.*|mcp__c__.*|mcp__d__.*|mcp__e__.*)$", "mcp__e__search", True),
    ],
)
def test_what_matches(text, value, expected):
    assert Matcher(text).matches(value) is expected


def test_a_strict_list_takes_only_bars():
    assert Matcher("a|b", strict_list=True).form is Form.NAMES
    assert Matcher("a, b", strict_list=True).form is Form.REGEX


def test_branches_are_split_outside_groups_classes_and_escapes():
    assert Matcher(r"(a|b)c|[|]|\||").alternatives == ["(a|b)c", "[|]", r"\|", ""]


@pytest.mark.parametrize(
    "text",
    [
        "(a*)*b",
        "(a|a)+b",
        "(a|a)" * 40 + "b",
        "a?" * 40 + "b",
        ".*" * 20 + "b",
        "(){999999999}b",
        "(" * 5000,
        "\ud800.",
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_a_costly_pattern_is_not_tried(text):
    assert Matcher(text).matches("a" * 40) is None
    assert not Matcher(text).is_invalid


@given(st.text(r"ab()[]{}|*+?.\^$,19:=!<", max_size=30))
def test_an_invalid_pattern_matches_nothing_and_none_hangs(text):
    matcher = Matcher(text)
    assert matcher.matches("a" * 30) in ((False,) if matcher.is_invalid else (True, False, None))


@pytest.mark.parametrize(("text", "is_invalid"), [(r"Bash\b*", True), (r"Bash\b{1}", True), (r"Bash\\b*", False)])
def test_a_word_boundary_cannot_be_repeated(text, is_invalid):
    assert Matcher(text).is_invalid == is_invalid
