"""How much of a `MEMORY.md` the model is given."""

from agentlint.claude.instructions.file import length

MAX_LINES = 200
MAX_CHARACTERS = 25_000


def part_given(text: str) -> str:
    """The whole lines within both limits, of the trimmed text. A first line that is too long is cut."""
    lines = text.strip().split("\n", MAX_LINES)[:MAX_LINES]
    used = -1
    for number, line in enumerate(lines):
        used += length(line) + 1
        if used > MAX_CHARACTERS:
            return "\n".join(lines[:number]) or line[:MAX_CHARACTERS]
    return "\n".join(lines)
