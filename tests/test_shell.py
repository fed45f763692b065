import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlint.syntax.shell import Script


def values(text):
    return [[word.value for word in command.words] for command in Script(text).commands]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("""a "b c" 'd' e\\ f "g\\"h" "" # note""", [["a", "b c", "d", "e f", 'g"h', ""]]),
        ('"$DIR"/x.sh " $y"', [["$DIR/x.sh", " $y"]]),
        ("a > out b c", [["a", "b", "c"]]),
        ("A=1 a; B=2", [["a"], []]),
        ("echo $(date) `id`", [["echo", "$(date)", "`id`"], ["date"], ["id"]]),
        ('[ -f "x y" ] && export A=1', [["[", "-f", "x y", "]"], ["export", "A=1"]]),
        ("if a; then b; fi; for i in 1; do c; done", [["a"], ["b"], ["c"]]),
        ("cat <<EOF | sh\nrm x\nEOF", [["cat"], ["sh"]]),
        ('echo "a\n b"', [["echo", "a\n b"]]),
    ],
)
def test_words(text, expected):
    assert values(text) == expected


def test_offsets_count_characters():
    text = "echo 'é😀' && grüß $NAME"
    script = Script(text)
    assert [text[word.start : word.end] for word in script.commands[1].words] == ["grüß", "$NAME"]
    assert script.commands[1].name == "grüß"
    assert script.commands[1].words[1].literal is None


def test_operators_stay_within_their_group():
    script = Script("a $(b | c) 2>&1 || d\ne; (f) && g &")
    assert [(command.before, command.name, command.after) for command in script.commands] == [
        ("", "a", "||"),
        ("", "b", "|"),
        ("|", "c", ""),
        ("||", "d", ""),
        ("", "e", ";"),
        ("", "f", ""),
        ("&&", "g", "&"),
    ]


def test_redirects_belong_to_the_last_command_or_the_whole_group():
    script = Script("a && b 2> log; { c; d; } >&2; > new")
    assert [[(r.descriptor, r.operator, r.target.value) for r in c.redirects] for c in script.commands] == [
        [],
        [("2", ">", "log")],
        [("", ">&", "2")],
        [("", ">&", "2")],
        [("", ">", "new")],
    ]


def test_variables():
    script = Script("""X=$A; for i in 1; do echo $B "${C:-x} $(cat ${D})" '$E' ${#F}; done""")
    assert [(use.name, use.quoted, use.braced, use.defaulted) for use in script.expansions] == [
        ("A", True, False, False),
        ("B", False, False, False),
        ("C", True, True, True),
        ("D", False, True, False),
        ("F", False, True, False),
    ]
    assert [assignment.name for assignment in script.assignments] == ["X", "i"]


def test_only_unquoted_characters_expand():
    words = Script("""ls *.py "*.py" \\* {a,b} '{a,b}' {}""").commands[0].words[1:]
    assert [word.is_glob for word in words] == [True, False, False, False, False, False]
    assert [word.has_braces for word in words] == [False, False, False, True, False, False]


def test_bashisms():
    assert [token.text for token in Script("[[ -n $x ]] && cat <<< $((1)) '[['").bashisms] == ["[[", "<<<"]


@pytest.mark.parametrize(
    "text",
    ['echo "a', "if a; then b", "a &&", "$(" * 500 + "a" + ")" * 500, "a|" * 5000 + "a"],
    ids=lambda text: text[:12],
)
def test_errors(text):
    assert Script(text).errors


def test_a_long_chain_is_not_nesting():
    script = Script(" && ".join(["a"] * 3000))
    assert (len(script.commands), script.errors) == (3000, [])


PIECES = [*"ab \n\"'`$(){}[]<>|&;=#\\!*é\0", "<<E\n", "\nE\n", "2>", "if ", "then ", "fi", "for ", "export "]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_read_with_true_offsets(text):
    for command in Script(text).commands:
        assert all(text[word.start : word.end] == word.text for word in command.words)
