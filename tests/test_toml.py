"""Positions in TOML and in JSON with comments, and the editor's cursor in TOML."""

import pytest
import tomli

from agentlint.lsp.cursor import in_toml
from agentlint.source import Source
from agentlint.syntax.jsonc import read_jsonc
from agentlint.syntax.node import Cause
from agentlint.syntax.toml import read_toml

SAMPLE = '''\
# a = "comment" [x]
plain = "a # b \\" ]" # note
"quoted.key" . 'inner' = 'c:\\dir'
block = """
[not.a.table]
ends with ""quotes"""""
raw = \'\'\'
it's \\d \'\'\'
when = 1979-05-27 07:32:00
mixed = [ 1, [2.5, true], { a.b = "x", c = [] }, # note
  "名前", ]
inline = {
  one = -inf, # note
}
[ table . "sub" ]
key = 0x1F
[[list]]
n = 1
[[list.inner]]
n = 2
[[list]]
[list.table]
n = 3
'''


def scalars(node):
    children = node.entries or node.items
    return [leaf for child in children for leaf in scalars(child)] if children else [node]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_value_lies_where_its_text_is(ending):
    found = scalars(read_toml(Source("a.toml", SAMPLE.replace("\n", ending).encode())).root)
    assert len(found) == 16
    for node in found:
        assert tomli.loads(f"value = {node.extent.text}")["value"] == node.value
        assert isinstance(node.pointer[-1], int) or node.key in node.key_span.text


@pytest.mark.parametrize(
    ("text", "line", "shown"),
    [
        ("a = 1\rb = 2\r", 1, "a = 1"),
        ("a =\u00a01", 1, "\u00a0"),
        ('a = 1\r\nb = "\\q"', 2, "\\q"),
        ("a = 1\n\na = 2\n", 3, "a = 2"),
        ("a = yes\n", 1, "y"),
        ('a = """\nb', 1, '"""'),
    ],
)
def test_a_fault_is_shown_at_its_cause(text, line, shown):
    fault = read_toml(Source("a.toml", text.encode())).fault
    assert (fault.cause, fault.span.line, fault.span.text) == (Cause.TOML, line, shown)


@pytest.mark.parametrize("text", ["a = " + "[" * 5000 + "]" * 5000, "a" + ".a" * 5000 + " = 1", "a = " + "1" * 5000])
def test_toml_past_a_limit_is_refused(text):
    assert read_toml(Source("a.toml", text.encode())).fault.cause is Cause.LIMIT


def test_comments_and_last_commas_move_nothing():
    source = Source("a.json", '{ /* é, } */\n "a": ["//x,]", /* b */ 2, // c\n ], }'.encode())
    items = read_jsonc(source, source.text).root["a"].items
    assert [(item.value, item.span.text, item.span.line) for item in items] == [("//x,]", '"//x,]"', 2), (2, "2", 2)]


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("mod", ((), True, False)),
        ('a = """\n[x]\n"""\nmodel = ', (("model",), False, True)),
        ('[agents.finder]\nconfig_file = "', (("agents", "finder", "config_file"), False, False)),
        ('a = """\nmod', None),
        ("# mod", None),
    ],
)
def test_the_cursor_in_toml(before, expected):
    cursor = in_toml(Source("a.toml", before.encode()), len(before))
    assert (cursor and (cursor.keys, cursor.takes_key, cursor.is_bare_json)) == expected
