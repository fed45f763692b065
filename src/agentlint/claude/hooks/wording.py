"""What the words that a hook prints suggest about its purpose. These are guesses, and mostly for English."""

import re

_REFUSAL = (
    r"(?i)\b(block(ed|ing)|den(ied|ying)|refus(e|ed|ing)|reject(ed|ing)|forbidden|prohibited|disallowed"
    r"|failing closed|(not|n't|never) (allowed|permitted)|(may|must) not|(is|are) (protected|off.limits))\b"
    r"|^\W*(block|deny)\b"
)
_NO_REFUSAL = r"(?i)\bwarn|\b(non-?|not |never )block|\badvisory|\bpermission denied|\bcontinuing|\bskipping"
_ADVICE = (
    r"(?i)\b(remember|reminder|consider|please|you|your|should|must|make sure|ensure|don'?t|do not|never|always"
    r"|warning|tip|hint|important|suggest\w*|recommend\w*|instead|avoid|prefer|before \w+ing)\b|⚠|💡"
    r"|(^\W*|[.:;] )(run|use|add|update|fix|refresh|review|keep|note|regenerate) \w"
)
_FINDING = (
    r"(?i)\b(lint\w*|type\w*|tests?|syntax|validation)\b.{0,20}\b(fail(ed|ing|s|ures?)?|errors?|issues?|problems?)\b"
)
_PROGRESS = (
    r"(?i)^\W*(\[[^\]]*\]\W*)?(\w+(ed|ing)|no|all|done|ok|ran|built|sent|wrote)\b|(…|\.\.\.|ed[.!])$"
    r"|\b(fail|error|invalid)"
)
_ABOUT_ITSELF = (
    r"(?i)\bnot (found|installed|set|available)|(please|brew|apt|pip) install|install it|usage|debug|\bskip|corrupt"
    r"|could ?n.t|could not|failed to|unable|unavailable|timed? ?out|succe|complete|\bpassed|[✓✔✅]"
    r"|^\W*no\b|\bno\b.{0,40}\b(found|errors?|issues?)\b"
)
_FAILS_CLOSED = (
    r"(?i)\b(call|command|edit|write) (is |was )?(denied|blocked)"
    r"|(^\W*|[,.:;\u2014] ?| - |\bso )(blocking|denying|refusing)\b|^\W*(blocked|denied):|\bfailing closed"
)
_MAY_BE_TROUBLE = r"(?i)install|invalid|pars(e|ing)|missing|required|no such"


def is_refusal(text: str) -> bool:
    return bool(re.search(_REFUSAL, text))


def fails_closed(text: str) -> bool:
    """Whether a message about an error says that the call is refused for it."""
    return bool(re.search(_FAILS_CLOSED, text))


def only_warns(text: str) -> bool:
    return bool(re.search(_NO_REFUSAL, text))


def is_about_itself(text: str) -> bool:
    """Whether it says how the hook itself is doing."""
    return bool(re.search(_ABOUT_ITSELF, text))


def may_be_own_trouble(text: str) -> bool:
    return is_about_itself(text) or bool(re.search(_MAY_BE_TROUBLE, text))


def is_advice(text: str) -> bool:
    return bool(re.search(_ADVICE, text)) and is_for_a_reader(text)


def is_for_a_reader(text: str) -> bool:
    """Whether it advises or informs, unlike a line for the log."""
    text = text.strip()
    if is_about_itself(text) or text.startswith("{") or len(re.findall(r"[^\W\d]{2,}", text)) < 3:
        return False
    is_sentence = text.endswith((".", "!")) and len(text.split()) > 3 and not re.search(_PROGRESS, text)
    return is_sentence or bool(re.search(_ADVICE, text) or re.search(_FINDING, text))
