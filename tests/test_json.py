import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlint.source import Source
from agentlint.syntax.json import read_json

DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4),
    max_leaves=12,
)


def read(text):
    return read_json(Source("/a.json", text.encode()))


@given(DATA, st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_every_key_and_value_is_where_the_scanner_says(data, indent, is_ascii):
    pending = [read(json.dumps({"top": data}, indent=indent, ensure_ascii=is_ascii)).root]
    while pending:
        node = pending.pop()
        assert json.loads(node.extent.text) == node.value
        assert all(json.loads(entry.key_span.text) == entry.key for entry in node.entries)
        pending += node.entries + node.items


@given(st.text("{}[]\",:\\/u0 \n'aeN-", max_size=14))
def test_any_text_gives_data_or_a_fault_within_it(text):
    tree = read(text)
    if tree.fault:
        assert 0 <= tree.fault.span.start <= tree.fault.span.end <= len(text)
    else:
        assert tree.root.value == json.loads(text)


@pytest.mark.parametrize(
    ("text", "offset", "cause"),
    [
        ('{"a": [1,\n]}', 8, "no comma after the last item"),
        ('{"a": 1 /* one */}', 8, "no comments"),
        ("{'a': 1}", 1, "straight double quotes"),
        ('{"a": "C:\\Users"}', 9, "`\\U` is not a JSON escape"),
        ('{"NaN": NaN}', 8, "`NaN` is not JSON"),
        ('{"a":\u00a01}', 5, "U+00A0"),
        ('{"a": 1 "b": 2}', 8, "comma or closing bracket is missing"),
        ('{"a": 1}}', 8, "text follows"),
        ('{"a": [1]\n', 8, "ends too soon"),
        ("```json\n{}\n```", 0, "code fence"),
        ("", 0, "empty"),
    ],
)
def test_a_fault_is_named_and_placed(text, offset, cause):
    fault = read(text).fault
    assert cause in fault.text
    assert fault.span.start == offset


def test_only_the_outer_of_two_repeated_keys_is_a_repeat():
    tree = read('{"a": {"b": 1}, "a": {"b": 2}}')
    assert [pointer for pointer, _ in tree.layout.repeats] == [("a",)]
    assert tree.root["a"]["b"].extent.text == "2"
