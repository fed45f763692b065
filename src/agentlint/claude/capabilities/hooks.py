"""Hooks as abilities."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from agentlint import paths
from agentlint.capabilities import keys
from agentlint.capabilities.programs import Folders, addresses_in, program_of, spelled
from agentlint.capabilities.records import GATE, GUARD, HOOK, Ability, Aspect
from agentlint.claude import kinds
from agentlint.claude.capabilities.conduct import Conduct, conduct_of
from agentlint.claude.capabilities.running import folders_of
from agentlint.claude.hooks import liveness
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.owner import HookOwner
from agentlint.claude.tools import Standing, judge

EVERYTHING = ".*"
_DEFAULT_SECONDS = {"prompt": 30, "agent": 60, "UserPromptSubmit": 30}


class Firmness(NamedTuple):
    """What lets a guard hold. With less of any, it may let a call through that it stopped before."""

    seconds: float
    blocks_on_failure: bool
    repeats: bool
    is_anchored: bool


class Hook(NamedTuple):
    handler: Handler
    work: Hashable
    """Its event and what it runs, wherever it matches."""
    targets: tuple[str, ...]
    condition: str
    firmness: Firmness
    conduct: Conduct
    is_undone: bool
    """Whether a mistake is seen that keeps it from blocking."""
    obstacle: str | None
    """What keeps it from firing or starting here. Elsewhere, or with an ignored file, it may run all the same."""


def of_owner(owner: HookOwner, waived: str | None) -> Iterator[Ability]:
    """`waived` is a reason for which the owner does not load, and that any user can lift."""
    for handler in owner.handlers:
        yield _ability(handler, waived)
    for group in (group for section in owner.sections for group in section.groups):
        yield from keys.abilities("hooks.group", group.node)


def _folders(handler: Handler) -> Folders:
    owner = handler.owner
    skill_folder = paths.parent(owner.document.path) if owner.document.kind is kinds.SKILL else None
    folders = folders_of(owner.plugin or owner.scope, skill_folder)
    return folders._replace(is_guard=handler.group.section.event.is_in("guards"))


def _ability(handler: Handler, waived: str | None) -> Ability:
    node, event = handler.node, handler.group.section.event
    line = (
        spelled(word.text or "" for word in (node["command"], *node["args"].items))
        if node["args"]
        else node["command"].text
    )
    program = program_of(line, _folders(handler)) if line and handler.type == "command" else None
    absence, undoing = liveness.absence(handler), liveness.undoing(handler)
    obstacle = absence if undoing and undoing.message == absence else None
    conduct = conduct_of(handler, program)
    aspect = _aspect(handler, conduct, is_undone=bool(undoing))
    seen = conduct._replace(blocks=False, is_hidden=False) if undoing else conduct
    given = frozenset(each.key for each in keys.abilities("hooks.handler", node) if each.key != ("shell", '"bash"'))
    default = _DEFAULT_SECONDS.get(handler.type) or _DEFAULT_SECONDS.get(event.name, 600)
    firmness = Firmness(
        node["timeout"].value if node["timeout"] and not handler.faults else default,
        handler.blocks_on_failure,
        node["once"].value is not True or handler.owner.document.kind not in (kinds.SKILL, kinds.COMMAND),
        program.is_anchored if program else True,
    )
    work = (event.name, given, program and program.key)
    hook = Hook(handler, work, _targets(handler), node["if"].text or "", firmness, conduct, bool(undoing), obstacle)
    narrowing = " if ".join(filter(None, (handler.matcher, hook.condition)))
    return Ability(
        aspect,
        f"{event.name}({narrowing}): {handler.command}" if narrowing else f"{event.name}: {handler.command}",
        node,
        hook[1:],
        note=seen.clause,
        dead=None if absence in (obstacle, waived) else absence,
        files=program.files if program else {},
        addresses=program.addresses if program else addresses_in([node["url"].text or ""]),
        detail=hook,
    )


def _aspect(handler: Handler, conduct: Conduct, *, is_undone: bool) -> Aspect:
    """A guard in which `check` finds a mistake may still stop something, so its loss does not pass."""
    if conduct.blocks:
        return GATE if is_undone else GUARD
    is_before = handler.group.section.event.is_in("guards") or handler.event == "UserPromptSubmit"
    return GATE if conduct.rewrites or (conduct.is_hidden and is_before) else HOOK


def _targets(handler: Handler) -> tuple[str, ...]:
    """The names or patterns that it matches, without the names of tools that do not exist."""
    compared = handler.group.section.event.compared
    if compared == "nothing" or handler.matcher in ("", "*", EVERYTHING):
        return (EVERYTHING,)
    matcher = handler.group.matcher
    targets = names.split("|") if (names := matcher.anchored_names) else matcher.alternatives
    if compared == "tool":
        judged = [(target, *judge(target)) for target in targets]
        targets = [
            str(tool) if standing is Standing.TOOL else target
            for target, standing, tool in judged
            if standing not in (Standing.RETIRED, Standing.MISSPELLED) or not target.isalnum()
        ]
    return tuple(sorted(targets)) or (handler.matcher,)
