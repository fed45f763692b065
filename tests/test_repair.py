"""Headers on which the differential tests once disagreed. Each expectation is what Claude Code 2.1.358 does."""

import pytest

from agentlint.claude.frontmatter.reading import Frontmatter
from agentlint.source import Source


def fields(header, newline="\n"):
    text = f"---\nname: a\n{header}\n---\n".replace("\n", newline)
    root = Frontmatter(Source("a.md", text.encode()), ["name", "description"]).tree.root
    return root.value if root else None


@pytest.mark.parametrize("value", ["a: b", "[a] [b]", "*", "**a** b", "*.py", "@a", "{a} b", "{a,,}", "a: [b]"])
def test_these_are_repaired_with_either_line_end(value):
    for newline in ("\n", "\r\n"):
        assert fields(f"description: {value}", newline)["description"] == value


@pytest.mark.parametrize("value", ["[a] b", "[a, b", "*a", "*a b", "> a", "{a", '"a" b: c', "&a b: c", "a: b #c"])
def test_what_may_be_yaml_is_repaired_with_lf_only(value):
    assert fields(f"description: {value}")["description"] == value
    assert fields(f"description: {value}", "\r\n") is None


@pytest.mark.parametrize("healthy", ["tools: Read # never Bash", "meta: {a: 1}", "meta: &a b"])
def test_a_healthy_line_can_stop_the_repair_of_a_crlf_header(healthy):
    assert fields(f"description: a: b\n{healthy}")
    assert fields(f"description: a: b\n{healthy}", "\r\n") is None


def test_tabs_are_repaired_in_a_crlf_header_without_quoting_anything():
    header = "description: |\n  text\ntools:\n\t- Read"
    assert fields(header) is None
    assert fields(header, "\r\n") == {"name": "a", "description": "text\n", "tools": ["Read"]}


@pytest.mark.parametrize(
    "lines",
    [
        *(" \t", " \t# c", "q: a\n\t", "q: a\n\t# c", "q: |\n a\n\t", "q:\n \ta", "q:\n  -\ta", "q:\n-\ta"),
        *("q: [a,\n# c\n b]", "q: [a\n\t]", ": x", "q:  ,a", "q:\n  ,a"),
    ],
)
def test_these_need_no_repair(lines):
    assert fields(f"description: x #y\n{lines}")["description"] == "x"


@pytest.mark.parametrize("lines", ["\t", 'q: "a"\n\t', "q: [a]\n\t", "q:\n\ta", 'q: "a\n\tb"', "q: [a, -, b]"])
def test_these_set_off_the_repair(lines):
    assert fields(f"description: x #y\n{lines}")["description"] == "x #y"


@pytest.mark.parametrize("lines", ["q: [\n\ta\n]", 'q: "a\n]"', "q:\n \t- a", "q:\n \ta: 1", "q: |\n\ta"])
def test_these_fail(lines):
    assert fields(f"description: x\n{lines}") is None


@pytest.mark.parametrize(
    ("written", "read"),
    [("![logo](a.png) x", "![logo](a.png) x"), ("!= x", "!= x"), ("!x 12", "12"), ("!!int 12", 12), ("-0x1F", -31)],
)
def test_tags_and_numbers(written, read):
    assert fields(f"description: {written}")["description"] == read


def test_the_repair_drops_a_no_break_space_before_the_value():
    assert fields("description: \u00a0a: b")["description"] == "a: b"
