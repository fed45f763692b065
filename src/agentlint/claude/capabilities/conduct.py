"""What a hook can do with its event: block it, approve it, rewrite it, or send it elsewhere."""

import re
from functools import lru_cache
from typing import NamedTuple

from agentlint.capabilities.programs import Program
from agentlint.claude import facts
from agentlint.claude.hooks.answers import effects_of
from agentlint.claude.hooks.handler import Handler
from agentlint.finding import series

_SIGNS = {
    "decides": r"""[dD]ecision\b|\b(?:behavior|action)\\?["']?\s*[:=]""",
    "yes": r"""["':]\s*(?:allow|approve|accept)\b(?! \w)""",
    "no": r"""["':]\s*(?:deny|block|ask|defer|decline)\b(?! \w)""",
    "stops": r"""\bcontinue\\?["']?\s*:\s*[fF]alse|(?i:\bexit\w*(?: +|\s*\(\s*|\s*=\s*)2\b)""",
    "rewrites": r"\bupdated(?:Input|Permissions|(?:MCP)?ToolOutput)\b",
}


class Conduct(NamedTuple):
    """What its code is seen to do. With `is_hidden`, it may answer in any way."""

    blocks: bool
    approves: bool
    rewrites: bool
    sends: bool
    is_hidden: bool

    @property
    def only_blocks(self) -> bool:
        return self.blocks and not (self.approves or self.rewrites or self.sends)

    @property
    def clause(self) -> str:
        verbs = {"block": self.blocks, "approve": self.approves, "rewrite": self.rewrites, "send data away": self.sends}
        if seen := series(verb for verb, does in verbs.items() if does):
            return f"it can {seen}"
        return "what it answers cannot be seen" if self.is_hidden else ""


def conduct_of(handler: Handler, program: Program | None) -> Conduct:
    effects = effects_of(handler.event)
    can_block = effects.can_block and not handler.is_async
    if not program:
        is_model = handler.type in ("prompt", "agent")
        return Conduct(can_block and is_model, False, False, handler.type == "http", can_block and not is_model)
    signs = {sign for code in program.codes if code.language for sign in _signs(code.text)}
    decides = "decides" in signs
    refuses = handler.blocks_on_failure or "stops" in signs or any(code.may_exit_2 for code in handler.codes)
    plain = facts.load("capabilities")["plain_commands"]
    is_hidden = (
        not handler.invocation
        or (decides and signs.isdisjoint({"yes", "no"}))
        or any(code.is_open_ended for code in handler.codes)
        or any(code.language == "unread" or not code.commands.issubset(plain) for code in program.codes)
    )
    return Conduct(
        blocks=can_block and (refuses or (decides and "no" in signs)),
        approves=effects.can_approve and not handler.is_async and decides and signs & {"yes", "no"} != {"no"},
        rewrites=not handler.is_async and "rewrites" in signs,
        sends=program.sends,
        is_hidden=can_block and is_hidden,
    )


@lru_cache(maxsize=256)
def _signs(text: str) -> list[str]:
    return [sign for sign, pattern in _SIGNS.items() if re.search(pattern, text)]
