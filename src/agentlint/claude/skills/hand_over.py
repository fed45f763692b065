"""A command and a skill of one name, where the one that is hidden adds nothing or is reached all the same."""

import re

from agentlint.claude.skills.skill import Skill

_LONGEST_POINTER = 1500
"""A command with more text than this is taken to have instructions of its own."""
_FEWEST_SHARED_WORDS = 20
_SKILL = r"(?:skills?\b|スキル|技能|스킬|навык\w*|habilida\w+|compétence)"
"""The word as prompts in other languages have it too."""


def loses_nothing(hidden: Skill, winner: Skill) -> bool:
    if _words(hidden) == _words(winner):
        return True
    if hidden.is_command and not winner.is_command:
        return len(" ".join(_words(hidden))) <= _LONGEST_POINTER and (
            _reads(hidden, winner) or asks_for(hidden, winner)
        )
    # Asked for by its name, the skill would only be the winner again.
    return _reads(winner, hidden)


def _words(skill: Skill) -> list[str]:
    return skill.body.text.split() if skill.body else []


def _reads(reader: Skill, skill: Skill) -> bool:
    return "/".join(skill.document.path.split("/")[-2:]) in reader.document.source.text and not skill.is_command


def asks_for(command: Skill, skill: Skill) -> bool:
    """Whether a command's text names the skill."""
    name = rf"(?:[\w-]{{1,64}}:)?{re.escape(skill.name)}"
    # Some scripts put no blank between words.
    pattern = rf"(?i)(?<![a-z\d_-])(?:{name}\W{{0,4}}{_SKILL}|{_SKILL}\W{{0,6}}(skill\W{{1,4}})?{name}(?![a-z\d_-]))"
    return command.is_command and re.search(pattern, command.document.source.text) is not None


def has_same_job(hidden: Skill, winner: Skill) -> bool:
    """Whether the winner is another version of the hidden one, or either means to hand over to the other."""
    if asks_for(winner, hidden) or (winner.plugin and f"/{winner.id}" in hidden.document.source.text):
        return True
    ours, theirs = (set(re.findall(r"\w{4,}", each.document.source.text.lower())) for each in (hidden, winner))
    return len(ours & theirs) >= max(_FEWEST_SHARED_WORDS, min(len(ours), len(theirs)) / 3)
