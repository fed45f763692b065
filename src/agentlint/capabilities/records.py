"""What a set-up allows, as plain records. Each host fills them, and `diff`, `show` and policy read them."""

from collections.abc import Hashable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from agentlint.project.document import Document
from agentlint.source import Span
from agentlint.syntax.node import Node


class Verdict(Enum):
    HARMLESS = auto()
    UNSURE = auto()
    """It cannot be judged, so it counts as widening."""
    WIDENS = auto()


HARMLESS, UNSURE, WIDENS = Verdict


class Aspect(NamedTuple):
    """One sort of ability: how its coming and its going are worded, and what each means for access."""

    name: str
    gained: str
    on_gain: Verdict
    lost: str
    on_loss: Verdict
    altered: str = "changes"
    """For one that keeps its text and does something else."""


ALLOW = Aspect("allow", "now allows", WIDENS, "no longer allows", HARMLESS)
ASK = Aspect("ask", "now asks before", HARMLESS, "no longer asks before", WIDENS)
DENY = Aspect("deny", "now denies", HARMLESS, "no longer denies", WIDENS)
GRANT = Aspect("grant", "now has", WIDENS, "no longer has", HARMLESS)
UNSEEN_GRANT = GRANT._replace(on_loss=UNSURE)
"""One that may bring limits with it, such as a plugin from another repository."""
LIMIT = Aspect("limit", "now has", HARMLESS, "no longer has", WIDENS)
GUARD = Aspect("guard", "gains the guard", UNSURE, "loses the guard", WIDENS, "changes the guard")
GATE = Aspect("gate", "now runs the hook", UNSURE, "no longer runs the hook", UNSURE, "changes the hook")
"""A hook that is not seen to block, but may hold something back all the same."""
HOOK = Aspect("hook", "now runs the hook", UNSURE, "no longer runs the hook", HARMLESS, "changes the hook")
SERVER = Aspect(
    "server", "now starts the server", UNSURE, "no longer starts the server", HARMLESS, "changes the server"
)
PROGRAM = Aspect("program", "now runs", UNSURE, "no longer runs", HARMLESS)
INJECTION = Aspect("injection", "now injects", UNSURE, "no longer injects", HARMLESS, "changes the injected command")
VARIABLE = Aspect("env", "now sets", UNSURE, "no longer sets", UNSURE, "changes the value of")
INVOKER = Aspect("invoker", "can now be run by", WIDENS, "can no longer be run by", HARMLESS)
PRELOAD = Aspect("skill", "now preloads", HARMLESS, "no longer preloads", HARMLESS)
OPAQUE = Aspect("opaque", "now has", UNSURE, "no longer has", HARMLESS)
"""Something that may grant access and limits none, such as a plugin's remote source."""
NEAR_MISS = Aspect("near miss", "now has", UNSURE, "no longer has", HARMLESS)
"""A key that is ignored, and looks meant as one that is not."""
UNJUDGED = Aspect("unjudged", "now has", UNSURE, "no longer has", UNSURE)
"""A setting that may grant or limit access."""


class Why(NamedTuple):
    """A clause, and the place that it speaks of. Either may be unknown."""

    text: str = ""
    span: Span | None = None


class Ability(NamedTuple):
    """One thing that a holder grants, forbids or runs. Two of one aspect and `key` do the same."""

    aspect: Aspect
    text: str
    """What a report quotes. Keep the values of variables and headers out of it."""
    node: Node | None = None
    key: Hashable = None
    """Where the text alone does not tell two apart, or tells apart two that are the same."""
    met_by: Sequence[Hashable] = ()
    """The keys of broader ones that do all that it does."""
    exempts_from: Hashable = None
    """The key of the limit to which it is an exception. It widens nothing if that limit comes with it."""
    note: str = ""
    """What a reviewer should know of it, as a clause."""
    dead: str | None = None
    """Why it has no effect, though it is written."""
    files: Mapping[str, str] = {}
    """The local files that it runs, each with a digest of its code."""
    addresses: Sequence[str] = ()
    """The hosts on the network that it names."""
    span: Span | None = None
    """Where it stands, if that is no node."""
    detail: object = None
    """The host's own model of it, for a holder that weighs its abilities itself."""

    @property
    def place(self) -> Span | None:
        return self.node.span if self.node else self.span

    @property
    def identity(self) -> tuple[str, Hashable]:
        return self.aspect.name, self.text if self.key is None else self.key


class Choice(NamedTuple):
    """A field that has one value. It widens if any number in `rank` rises. A choice that is not made has zeros."""

    text: str
    node: Node | None = None
    rank: tuple[float, ...] = ()
    note: str = ""


class Tools(NamedTuple):
    """What an agent can use."""

    decided: Mapping[str, bool]
    """Whether it can do each tool's work, the mightiest first. A final `*` stands for any text, and the longest
    name that fits decides: `{"bash": False, "*": True}` is every tool but one."""
    offered: Sequence[str] = ()
    """Those that the model is sure to be offered."""
    powers: Sequence[str] = ()
    """Which of `run`, `write`, `delegate`, `mcp` and `read` they give it."""
    withheld: Sequence[str] = ()
    """For one that has every other tool, those that its file takes away."""

    def has(self, tool: str) -> bool:
        if tool in self.decided:
            return self.decided[tool]
        patterns = (f"{tool[:length]}*" for length in range(len(tool), -1, -1))
        return next((self.decided[pattern] for pattern in patterns if pattern in self.decided), False)


class Move(NamedTuple):
    """An ability that came or went, and what that means."""

    ability: Ability
    is_gain: bool
    verdict: Verdict
    why: Why = Why()


class Confinement(NamedTuple):
    """The agent as which a session or a skill runs."""

    agent: "Holder"
    node: Node | None = None
    """Where it is chosen. None if it just comes from the surroundings."""


class Holder:
    """An agent, skill, command, plugin, marketplace or project, whether or not it loads.

    `kind` is one of those words. `absence` says why it does not load. The usual `choices` of an agent are `model`,
    `mode` and `turn limit`. A host that can tell more than these records do overrides the methods.
    """

    def __init__(
        self,
        kind: str,
        name: str,
        document: Document,
        *,
        absence: str | None = None,
        tools: Tools | None = None,
        abilities: Sequence[Ability] = (),
        choices: Mapping[str, Choice] | None = None,
        host: str | None = None,
    ) -> None:
        self.kind = kind
        self.name = name
        self.document = document
        """The one that stands for it."""
        self.scope = document.scope
        self.host = host or self.scope.host.name
        self.absence = absence
        self.tools = tools
        self.written = abilities
        """Its abilities, those that are dead too."""
        self.choices = choices or {}
        self.runs_as: Confinement | None = None
        self.version: Node | None = None
        """For a plugin, the version without whose change its users get no update."""
        self.replaces_built_in = False

    @property
    def can_act(self) -> bool:
        """Whether `diff` counts it. That may be so for one that does not load today, such as a namesake."""
        return self.absence is None

    @property
    def abilities(self) -> list[Ability]:
        """Those in force, each once."""
        return list({each.identity: each for each in self.written if not each.dead}.values()) if self.can_act else []

    @property
    def built_in(self) -> "Holder | None":
        """With `replaces_built_in`, that agent, if the host knows what it can do."""
        return None

    @property
    def unconfined(self) -> "Holder | None":
        """For one that can run as an agent, what it is as none."""
        return None

    def weigh(self, moves: list[Move], was: "Holder | None", now: "Holder | None") -> list[Move]:
        """Revises what the aspects alone say of the moves between two states, one of which is this one."""
        return moves

    def cause_of_tool(self, tool: str, was: "Holder") -> Why:
        """Why it has a tool that it lacked, or lacks one that it had."""
        return Why()

    def cause_of_loss(self, old: Node) -> Why:
        """Why a value that was in force no longer is. Empty if it was simply removed."""
        return Why()

    def slipped_from(self, was: "Holder") -> Why | None:
        """What held it under its former name, and does not under this one."""
        return None
