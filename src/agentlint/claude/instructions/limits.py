"""How much a model is sent before something is cut."""

import re
from typing import TYPE_CHECKING, Any

from agentlint.claude import facts

if TYPE_CHECKING:
    from agentlint.claude.settings.merged import MergedSettings

LONGEST_NESTED_AGENTS_MD = 100_000
"""One of 90,000 characters was seen to arrive whole, and one of 110,000 as a preview."""
_USUAL_FRACTION = 0.01
_SMALL_WINDOW, _LARGE_WINDOW = 200_000, 1_000_000


class Limits:
    """`model` is the one on the command line or in an agent's header, which beats the settings."""

    def __init__(self, settings: "MergedSettings", model: str | None = None) -> None:
        self._settings = settings
        chosen = settings.value("model")
        self.model = model or self._variable("ANTHROPIC_MODEL") or (chosen.text if chosen else None) or "default"
        known = facts.load("instructions")["models"]
        is_earlier = re.search(known["earlier"]["pattern"], self.model.lower())
        self.facts: dict[str, Any] = known["earlier" if is_earlier else "current"]

    def _variable(self, name: str) -> str:
        node = self._settings.env.get(name)
        return str(node.value) if node else ""

    @property
    def skill_budget(self) -> int:
        """The width that the skill listing may take."""
        if re.fullmatch(r"[1-9][0-9]{0,11}", given := self._variable("SLASH_COMMAND_TOOL_CHAR_BUDGET")):
            return int(given)
        window = _LARGE_WINDOW if self.model.lower().endswith("[1m]") else self.facts["window"]
        if self._variable("CLAUDE_CODE_DISABLE_1M_CONTEXT").lower() in facts.load("skills")["truths"]:
            window = _SMALL_WINDOW
        fraction = self._settings.value("skillListingBudgetFraction")
        return int(window * self.facts["characters_per_token"] * (fraction.value if fraction else _USUAL_FRACTION))

    @property
    def longest_description(self) -> int:
        given = self._settings.value("skillListingMaxDescChars")
        return int(given.value if given else facts.load("skills")["listing_limit"])
