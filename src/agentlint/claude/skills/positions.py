"""What each `$N` in a body was meant as. Claude Code puts an argument in its place all the same."""

import re
from typing import NamedTuple

from agentlint.claude.skills.injections import is_injected
from agentlint.claude.skills.skill import Skill
from agentlint.keeping import kept

_BEFORE_AMOUNT = r"(?i)\b(costs?|price[ds]?|spend|pay|budget|fee):? $"
_AFTER_AMOUNT = (
    r"(?i)(/| a | per )(mo|month|yr|year|hr?|hour|day|week|user|seat|\d*[mk]|gb)\b| (per|each|[mb]illion|usd)\b"
)
_PLAIN_AMOUNT = r"\$\d(\d|[.,]\d|[kKM]\b)"
_PLAIN_AWK = r"'\{ ?print (\$\w++,? ?)*+$"
_MANY_WORDS = r"(?i)\.\.\.|…|descri|message|question|request|prompt|task|text|notes|args|option"
_LAST_LIKELY = 5
_TEMPLATE_LANGUAGES = ("", "!", "json", "markdown", "md", "text", "txt", "xml", "yaml", "yml")
_SHELLS = ("bash", "console", "sh", "shell", "zsh")


class Positions(NamedTuple):
    arguments: list[re.Match[str]]
    others: list[re.Match[str]]
    """Prices, and the parameters of a script."""
    unsure: list[re.Match[str]]
    """They read well either way, so no fix may touch them."""


def is_typed(skill: Skill) -> bool:
    """Whether it is made for a person to type, and so likely to get arguments."""
    return skill.is_command or "argument-hint" in skill.fields or "disable-model-invocation" in skill.fields


def _after(match: re.Match[str]) -> str:
    return match.string[match.end() : match.end() + 200].partition("\n")[0]


def _is_amount(skill: Skill, match: re.Match[str]) -> bool:
    """By the words around it, or as one of a row of prices such as `$1 / $5 a month`."""
    before = re.sub(r"(\$\d ?(/|-|\u2013|to|or) ?)+$", "", skill.markdown.before(match.start())[-40:])
    after = re.sub(r"^( ?(/|-|\u2013|to|or) ?\$?\d(?![\d.,]))+", "", _after(match))
    is_in_row = re.match(rf" ?(/|-|\u2013|to|or|vs) ?{_PLAIN_AMOUNT}", after)
    return bool(re.match(_AFTER_AMOUNT, after) or re.search(_BEFORE_AMOUNT, before) or is_in_row)


def _is_among_amounts(skill: Skill, match: re.Match[str]) -> bool:
    return re.search(_PLAIN_AMOUNT, skill.markdown.before(match.start()) + " " + _after(match)) is not None


def _may_be_amount(skill: Skill, match: re.Match[str]) -> bool:
    """`$2+` is a price, or the second argument and those after it."""
    is_bounded = skill.markdown.before(match.start()).endswith(("~", "<")) and not _after(match).startswith(">")
    return is_bounded or re.match(r"\+| ?[-\u2013] ?\d", _after(match)) is not None


def _fence_above(skill: Skill, match: re.Match[str]) -> str | None:
    """The text of its code fence up to it, from the language on."""
    if not skill.markdown.is_fenced(match.start()) or is_injected(skill, match.start()):
        return None
    return match.string[max(match.start() - 4000, 0) : match.start()].split("```")[-1].split("~~~")[-1]


def _is_parameter(skill: Skill, match: re.Match[str]) -> bool:
    """Whether it surely belongs to awk, sed, SQL, a shell function or a script."""
    before, fence = skill.markdown.before(match.start()), _fence_above(skill, match) or ""
    if re.search(r"\b(replace(All)?\(|WHERE |VALUES ?\()", before) or "#!/" in fence:
        return True
    if re.search(r"\b(awk|sed|perl|(ba|z)?sh -c)\b[^'\n]{0,80}(?<![a-z]{2})'[^']*+$", fence or before):
        return (fence or before).count("'") % 2 == 1
    function = re.split(r"(?m)\(\) *\{|^ *function \w+ *\{", fence)
    is_in_function = len(function) > 1 and function[-1].count("{") >= function[-1].count("}")
    return is_in_function or fence.startswith(("awk", "nginx", "perl", "sql"))


def _may_be_parameter(skill: Skill, match: re.Match[str], is_known: bool) -> bool:
    """In a fence. `is_known` says that the rest of the body shows this position to be an argument."""
    fence = _fence_above(skill, match)
    if fence is None:
        return False
    language = re.split(r"\s", fence, maxsplit=1)[0].lower()
    takes_all = "arguments" in skill.placeholders
    if language not in (*_TEMPLATE_LANGUAGES, *_SHELLS):
        return True
    is_captured = re.search(r"""(\w=|\[ (-[a-z] )?|\bcase )["']?$""", fence[-12:])
    return takes_all and bool(is_captured or not is_known)


@kept
def positions(skill: Skill) -> Positions:
    markdown, found = skill.markdown, Positions([], [], [])
    open_ones: list[re.Match[str]] = []
    for match in skill.placeholders.get("position", ()):
        if not re.search(_PLAIN_AWK, markdown.before(match.start())[-60:]):  # Claude Code leaves those alone.
            (found.others if _is_amount(skill, match) or _is_parameter(skill, match) else open_ones).append(match)
    plain = {match[0] for match in open_ones if _fence_above(skill, match) is None and not _may_be_amount(skill, match)}
    used = {int(match["position"]) for match in open_ones}
    for match in open_ones:
        position = int(match["position"])
        skipped = set(range(1, position)) - used
        if (len(skipped) > 1 and position >= len(_slots(skill))) or (skipped and _is_among_amounts(skill, match)):
            found.others.append(match)
        elif (
            skipped
            or _may_be_amount(skill, match)
            or _may_be_parameter(skill, match, match[0] in plain or "$0" in plain)
        ):
            found.unsure.append(match)
        else:
            found.arguments.append(match)
    return found


@kept
def _slots(skill: Skill) -> list[str]:
    """The words of `argument-hint`, each of which stands for an argument."""
    hint = skill.root["argument-hint"]
    return re.findall(r"[^\s<>\[\]]+", " ".join(str(node.value) for node in hint.one_or_many if node)[:500])


def takes_sentence(skill: Skill) -> bool:
    """Whether `argument-hint` asks for free text. Each of its words is then an argument."""
    return re.search(_MANY_WORDS, " ".join(_slots(skill))) is not None


def may_be_given(skill: Skill, position: int) -> bool:
    """Whether people are likely to type an argument at this position."""
    if slots := _slots(skill):
        return position < len(slots) or takes_sentence(skill)
    if position > _LAST_LIKELY:
        return False
    if "arguments" in skill.fields or "arguments" in skill.placeholders:
        return True
    return is_typed(skill) and any(match[0] == "$0" for match in positions(skill).arguments)
