"""What in a command line keeps Claude Code from judging it part by part."""

import re

from agentlint.claude import facts
from agentlint.finding import code
from agentlint.syntax.shell import Command, Script, Token, Word

GROUPED = "it groups commands"


def is_plain_text(command: Command) -> bool:
    """Whether it is the `cat` of `"$(cat <<'EOF' ... EOF)"`, which passes as a string."""
    is_cat = [word.value for word in command.words] == ["cat"] and "command_substitution" in command.within
    return is_cat and [(one.operator, _is_quoted(one.target)) for one in command.redirects] == [("<<", True)]


def _is_quoted(word: Word | None) -> bool:
    return word is not None and word.text.startswith(("'", '"', "\\"))


def unreadable(script: Script) -> str | None:
    """What makes the words of a command unknown until it runs. Then its paths are not checked either."""
    if script.errors:
        return "it does not parse"
    if nodes := script.nodes("function_definition", "case_statement"):
        return f"it holds {code(script.token(nodes[0]).text, 30)}"
    for command in script.commands:
        if any(one.operator in ("<<", "<<-") and not _is_quoted(one.target) for one in command.redirects):
            return "its here-document is unquoted"
        targets = [one.target for one in command.redirects if one.target]
        for word in (*command.words, *targets):
            hides_comment = not word.computed and re.search(r"\n *+#", word.text)
            if word.has_braces or hides_comment or (word.bare and "\\ " in word.text):
                return f"the shell rewrites {code(word.text)}"
            if unknown := [token for token in word.computed if not _is_tolerated(token, word, script)]:
                return f"{code(unknown[0].text)} is known only when it runs"
    return None


def _is_tolerated(token: Token, word: Word, script: Script) -> bool:
    if token.text == "$HOME" or re.fullmatch(r"\$\(\([\d\s+*/%-]*\)\)", token.text):
        return True
    if not word.text.startswith('"'):
        return False
    if re.match(r"""\$\(cat <<-? ?['"\\]""", token.text):
        return True
    if word.value == token.text:
        return False
    if token.text.startswith(("$(", "`")):
        return True
    known = (*facts.load("permissions")["variables"]["in_text"], *(one.name for one in script.assignments if one.value))
    return token.text[1:] in known


def grouping(script: Script) -> str | None:
    """What no rule for its parts can allow, though deny rules and path rules see inside."""
    if script.nodes("subshell", "compound_statement"):
        return GROUPED
    return "it runs a command in the background" if script.nodes("&") else None


def loops_over_unknown(script: Script) -> bool:
    """Whether a `for` runs over a glob or a substitution. Then only read-only commands pass in its body."""
    values = (value for loop in script.nodes("for_statement") for value in loop.children_by_field_name("value"))
    return any(re.search(r"[*?$`]", script.token(value).text) for value in values)
