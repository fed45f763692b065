from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

from agentlint.syntax import globs
from agentlint.syntax.globs import Globs

PIECES = ["a", "b", ".", "*", "*", "*", "?", "[ab]", "[!a]", "\\*", "(", "/", "/**/"]


@settings(max_examples=2000)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join),
    st.lists(st.text("ab.*(", min_size=1, max_size=4), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "/"]),
)
def test_the_linear_form_matches_what_pathspec_does(pattern, name, slash):
    path = name + slash
    assume("[!a]" not in pattern or "/" not in path)  # pathspec lets `[!a]` match a slash, which git does not.
    assert bool(Globs([pattern]).verdict(path)) == bool(GitIgnoreBasicPattern(pattern).match_file(path))


def test_many_stars_are_matched_without_backtracking():
    globs = Globs(["*a" * 40 + "*b"])
    assert (globs.verdict("a" * 200), globs.verdict("a" * 200 + "b")) == (None, True)


@given(
    st.lists(st.sampled_from(["a", "b", "*", "a*", "**", "**"]), min_size=3, max_size=11).map("/".join),
    st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=9).map("/".join),
)
def test_any_number_of_double_stars_matches_what_pathspec_does(pattern, path):
    assert bool(Globs([pattern]).verdict(path)) == bool(GitIgnoreBasicPattern(pattern).match_file(path))


def test_many_double_stars_are_matched_without_backtracking():
    globs = Globs(["**/a/" * 40 + "**/key.pem"])
    assert (globs.verdict("a/" * 200 + "other"), globs.verdict("a/" * 200 + "key.pem")) == (None, True)


@settings(max_examples=1000)
@given(
    st.lists(st.text("ab./*?![]\\ A", max_size=7), max_size=4),
    st.lists(st.text("abA. ", min_size=1, max_size=3), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "/"]),
    st.booleans(),
)
def test_the_index_leaves_out_no_pattern_that_matches(patterns, path, slash, ignore_case):
    translated = (globs._translate(pattern, ignore_case) for pattern in reversed(patterns) if pattern.strip())
    expected = next((each[1] for each in translated if each and each[0].match(path + slash)), None)
    assert Globs(patterns, ignore_case=ignore_case).verdict(path + slash) == expected
