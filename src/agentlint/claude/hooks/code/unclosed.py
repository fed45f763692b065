"""Confirms a syntax error by counting. The grammar alone is no proof, since it rejects some valid shell."""

import re

from agentlint.syntax.shell import Script


def unclosed(script: Script) -> str | None:
    """What it lacks, such as `fi`. None if nothing, or if that cannot be told."""
    text = re.sub(r"(?m)^[ \t]*#.*", "", script.text) if script.errors and not script.is_too_large else ""
    if re.search(r"(?<!<)<<(?!<)|\s#|\$'", text):
        return None
    bare = re.sub(r"""(?s)\\.|'[^']*+'|"(?:[^"\\]++|\\.)*+["]""", "x", text)
    # Quotes nest within a substitution, and then cannot be paired from left to right.
    if re.search(r"""["']""", bare):
        return (
            None
            if re.search(r"\$[({]|`", text) and (text.count('"') % 2 == 0 or "\n" in text.strip())
            else "a closing quote"
        )
    words = re.findall(r"(?:^|[;&|\n({]|(?<=\bthen)|(?<=\bdo)|(?<=\belse))[ \t]*+(\w+)", bare)
    for openers, closer in (("if", "fi"), ("if elif", "then"), ("for while until", "done"), ("case", "esac")):
        if sum(map(words.count, openers.split())) > words.count(closer):
            return f"a `{closer}`"
    if bare.count("(") > bare.count(")") and "=~" not in bare:
        return "a closing `)`"
    return "a command after its last operator" if bare.rstrip().endswith(("&&", "|")) else None
