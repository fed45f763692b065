"""The hooks of one settings file, plugin file, marketplace entry, agent or skill, in their session."""

from enum import Enum, auto
from functools import cached_property

from agentlint.claude import kinds, losses
from agentlint.claude.agents.agent import Agent, agent_at
from agentlint.claude.hooks.blocks import HookBlock, hook_blocks
from agentlint.claude.hooks.code import Code
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.section import Section
from agentlint.claude.hooks.shape import Loss
from agentlint.claude.layout.plugins import Marketplace, Plugin
from agentlint.claude.layout.projects import UserFolder
from agentlint.claude.plugins import plugin
from agentlint.claude.session.session import Session, session_of
from agentlint.claude.settings.merged import settings_around
from agentlint.claude.settings.settings import settings_of
from agentlint.claude.skills.skill import skill_of
from agentlint.keeping import Keeper, kept
from agentlint.project.document import Document

_LOSSES = {
    Loss.HANDLER: "this handler is skipped",
    Loss.GROUP: "this group is skipped",
    Loss.EVENT: "these hooks never run",
    Loss.ALL_HOOKS: "none of this file's hooks will run",
}


class OwnerKind(Enum):
    SETTINGS = auto()
    PLUGIN = auto()
    AGENT = auto()
    SKILL = auto()


_OWNER_KINDS = {
    kinds.SETTINGS: OwnerKind.SETTINGS,
    **dict.fromkeys((kinds.PLUGIN, kinds.HOOKS, kinds.MARKETPLACE), OwnerKind.PLUGIN),
    **dict.fromkeys((kinds.AGENT, kinds.AGENTS_JSON), OwnerKind.AGENT),
    **dict.fromkeys((kinds.SKILL, kinds.COMMAND), OwnerKind.SKILL),
}


class HookOwner(Keeper):
    """Whatever declares hooks. `root` is its map of fields, and `node` the `hooks` among them."""

    def __init__(self, block: HookBlock) -> None:
        super().__init__()
        self.block = block
        self.document = block.document
        self.root = block.root
        self.node = block.node
        self.place = _OWNER_KINDS[self.document.kind]
        self.scope = self.document.scope

    @cached_property
    def plugin(self) -> Plugin | None:
        """None too for a marketplace entry whose folder is not at hand."""
        if isinstance(self.scope, Marketplace):
            return self.scope.plugin_of(self.root)
        return self.scope if isinstance(self.scope, Plugin) else None

    @cached_property
    def agent(self) -> Agent | None:
        return agent_at(self.document, self.root.pointer)

    @property
    def session(self) -> Session:
        return session_of(self.plugin or self.scope)

    @cached_property
    def env(self) -> dict[str, object]:
        """The variables that the settings at or above it set."""
        return {name: node.value for settings in settings_around(self.scope) for name, node in settings.env.items()}

    @property
    def in_subagent(self) -> bool:
        return self.agent is not None and not self.agent.is_main

    @cached_property
    def sections(self) -> list[Section]:
        return [Section(self, entry) for entry in self.block.events]

    @property
    def handlers(self) -> list[Handler]:
        return [handler for section in self.sections for group in section.groups for handler in group.handlers]

    def handlers_of(self, code: Code) -> list[Handler]:
        """Those that run a piece of code."""
        return self._handlers_by_code.get(code, [])

    def events_of(self, code: Code) -> set[str]:
        return self._events_by_code.get(code, set())

    @cached_property
    def _handlers_by_code(self) -> dict[Code, list[Handler]]:
        found: dict[Code, list[Handler]] = {}
        for handler in self.handlers:
            for code in handler.codes:
                found.setdefault(code, []).append(handler)
        return found

    @cached_property
    def _events_by_code(self) -> dict[Code, set[str]]:
        return {code: {each.event for each in handlers} for code, handlers in self._handlers_by_code.items()}

    @property
    def user_folder(self) -> UserFolder | None:
        """Set if the hooks are one person's own, which run in every project."""
        return self.scope if isinstance(self.scope, UserFolder) else None

    @property
    def path_start(self) -> str:
        """What the path of one of its own scripts should start with."""
        if self.plugin or self.place is OwnerKind.PLUGIN:
            return "${CLAUDE_PLUGIN_ROOT}"
        return "$HOME" if self.user_folder else "${CLAUDE_PROJECT_DIR}"

    def describe(self, loss: Loss) -> str:
        """A loss as a clause of a message."""
        if loss is not Loss.OWNER:
            return _LOSSES[loss]
        if self.place is OwnerKind.SKILL:
            return f"this {self.document.kind} loads with no hooks and no `allowed-tools`"
        if self.document.kind is kinds.MARKETPLACE:
            return "this plugin cannot be installed"
        return "the whole plugin will not load" if self.place is OwnerKind.PLUGIN else losses.of_file(self.document)

    @cached_property
    def absence(self) -> str | None:
        """Why none of its hooks is registered. None if they are."""
        if self.block.loses_all_hooks:
            return "the hooks are malformed"
        return self.unregistered or self.switched_off or self.refusal

    @property
    def is_forked(self) -> bool:
        return self.place is OwnerKind.SKILL and self.root["context"].text == "fork"

    @property
    def unregistered(self) -> str | None:
        """Why an owner of its kind has no hooks in any session, as a message. None if it can."""
        if self.is_forked:
            return "a forked skill's hooks are never registered, so none of them will run"
        if self.document.kind is not kinds.COMMAND or not self.plugin:
            return None
        message = "a plugin's command cannot have hooks, so none of them will run"
        if self.root["allowed-tools"] and any(section.event.is_in("guards") for section in self.sections):
            message += ", and it loses its `allowed-tools`"
        return message

    @property
    def switched_off(self) -> str | None:
        """Which setting switches its hooks off, as a message. None if none does."""
        switch = session_of(self.scope).settings.hooks_switch
        return (
            f"`disableAllHooks` is set in {switch.document.name}, so none of these hooks will run" if switch else None
        )

    @cached_property
    def refusal(self) -> str | None:
        """Why the settings file, skill, agent or plugin itself does not load. None if it does."""
        if self.place is OwnerKind.SETTINGS:
            return settings_of(self.document).refusal
        if self.place is OwnerKind.SKILL:
            return skill_of(self.document).absence
        if self.agent:
            return self.agent.absence
        return plugin.refusal(self.plugin) if self.plugin else None


@kept
def owners(document: Document) -> list[HookOwner]:
    return [HookOwner(block) for block in hook_blocks(document)]


def handlers(document: Document) -> list[Handler]:
    """Every handler under a known event, live or not. `handler.owner.agent` tells the agents of one file apart."""
    return [handler for owner in owners(document) for handler in owner.handlers]
