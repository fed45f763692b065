"""All that one conversation is told, and what it is not: the answer of `agentlint context`."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from agentlint import UserError, paths
from agentlint.claude import facts, kinds
from agentlint.claude.agents.agent import Agent
from agentlint.claude.instructions.agent_listing import AgentEntry, agent_listing
from agentlint.claude.instructions.briefing import Briefing, Sent, When, folder_served
from agentlint.claude.instructions.file import length
from agentlint.claude.instructions.library import Library, library_of
from agentlint.claude.instructions.limits import LONGEST_NESTED_AGENTS_MD, Limits
from agentlint.claude.instructions.mentions import idle_mentions, lost_target
from agentlint.claude.instructions.mistakes import miss_of
from agentlint.claude.instructions.patterns import cover, patterns_in
from agentlint.claude.instructions.places import Unread, instruction_files
from agentlint.claude.instructions.skill_listing import SkillEntry, SkillListing, why_unlisted
from agentlint.claude.instructions.styles import Style, built_in_style, style_in_use, styles_in
from agentlint.claude.memory.index import part_given
from agentlint.claude.session.session import Session
from agentlint.claude.skills.skill import by_name
from agentlint.claude.user.places import main_checkout
from agentlint.finding import code
from agentlint.project.walk import Walk

_PREVIEW = 2000


class SentText(NamedTuple):
    """A file whose text is sent."""

    path: str
    characters: int
    when: When
    reason: str


class Survey:
    """Of the main conversation in `folder`, or of the subagent that is named, once it has read the `touched` files."""

    def __init__(
        self, session: Session, folder: str, touched: Sequence[str], agent: str | None, model: str | None
    ) -> None:
        self.session, self.folder, self.touched, self.agent_name = session, folder, touched, agent
        self._agent = self._named_agent(agent) if agent else None
        self._main_agent = None if agent else session.agents.get(session.settings.main_agent or "")
        if (own := self._agent or self._main_agent) and own.model != "inherit" and (agent or not model):
            model = own.model
        self.limits = Limits(session.settings, model)
        project = session.project
        library = library_of(project) if session.user_folder is None else Library(project, "")
        self._started = Briefing(library, folder, session.settings, session.user_folder)
        self.briefing = self._started.anew(keeps_start=self._is_instructed)
        for path in touched:
            if path.count("/") > paths.MAX_DEPTH:
                raise UserError(f"--touch takes a path of at most {paths.MAX_DEPTH} folders")
            self.briefing.touch(path)

    def _named_agent(self, name: str) -> Agent | None:
        if name not in self.session.agent_ids:
            meant = self.session.meant_agent(name)
            hint = f"did you mean {code(meant)}?" if meant else "`agentlint show` lists them"
            raise UserError(f"no agent here is called {code(name)}; {hint}")
        return self.session.agents.get(name)

    @property
    def _is_instructed(self) -> bool:
        if self._agent:
            return str(self._agent.field("omitClaudeMd").value).lower() != "true"
        return self.agent_name not in facts.load("instructions")["uninstructed_agents"]

    def _has_tool(self, tool: str) -> bool:
        if agent := self._agent or self._main_agent:
            return tool in agent.tools.granted
        return self.agent_name not in facts.load("instructions")["agents_without"][tool]

    def _name(self, path: str) -> str:
        return code(paths.relative(path, self.folder))

    @cached_property
    def instructions(self) -> list[SentText]:
        return [self._part(sent) for sent in self.briefing.sent.values()]

    def _part(self, sent: Sent) -> SentText:
        file, reason = sent.file, "read at the start"
        if sent.importer:
            reason = f"imported by {self._name(sent.importer.path)}"
        elif sent.is_matched:
            reason = "its `paths` match"
        elif sent.when == "touch":
            reason = f"a file in {self._name(folder_served(file.path))} is read"
        elif file.document.name == "AGENTS.md":
            reason = "read in place of `CLAUDE.md`"
        text, limit = file.text if sent.when == "start" else file.content, self.limits.facts["on_demand_limit"]
        if sent.when == "touch" and not sent.importer and file.document.name == "AGENTS.md":
            if length(text) > LONGEST_NESTED_AGENTS_MD:
                text, reason = text[:_PREVIEW], f"{reason}, and it is so long that only a preview is sent"
        elif sent.when == "touch" and length(text) > limit:
            text, reason = text[:limit].rpartition("\n")[0], f"{reason}, and it is cut at {limit:,} characters"
        if file.unread_import:
            reason = f"{reason}; from line {file.unread_import.line} on, its imports are past agentlint's limit"
        return SentText(file.path, length(text), sent.when, reason)

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The reason for each path."""
        briefing, real = self.briefing, self.session.project.files.real
        found = {step.path: step.reason for step in briefing.left_out.values()}
        for sent in self._started.sent.values():
            found.setdefault(sent.file.path, f"{code(str(self.agent_name))} is sent no instructions at its start")
        for path, reason in (*self._dead_imports(), *self._elsewhere()):
            found.setdefault(path, reason)
        is_sent = {*briefing.sent, *(sent.file.path for sent in briefing.sent.values())}
        inside = briefing.library.boundary
        return {
            path: reason
            for path, reason in sorted(found.items())
            if (real(path) if paths.is_within(path, inside) else path) not in is_sent
        }

    def _dead_imports(self) -> Iterator[tuple[str, str]]:
        library = self.briefing.library
        for file in (sent.file for sent in self.briefing.sent.values() if sent.file.is_prose):
            for mention in idle_mentions(file, library):
                if miss := miss_of(mention, library):
                    yield miss.meant, f"its import in {self._name(file.path)} fails: {miss.cause}"
                elif lost := lost_target(mention, library):
                    yield lost[1], f"{self._name(file.path)} imports it, and there is no such file"

    def _elsewhere(self) -> Iterator[tuple[str, str]]:
        """The files below the working folder that the conversation never met."""
        project = self.session.project
        walk = Walk(project.workspace, self.folder)
        rules = (document for scope in walk.scopes for document in scope.of(kinds.RULE))
        for document in (*instruction_files(walk, project.host), *rules):
            folder = folder_served(document.path)
            if isinstance(document, Unread):
                yield document.path, f"Claude Code reads {self._name(document.proper)}, and not this"
            elif folder != self.folder and paths.is_within(folder, self.folder):
                step = self.briefing.working_in(folder).left_out.get(document.real_path)
                yield document.path, step.reason if step else f"it waits for a file in {self._name(folder)} to be read"
        for name in facts.load("instructions")["other_tools"]:
            if project.files.entry(f"{self.folder}/{name}"):
                yield f"{self.folder}/{name}", "it is another tool's"

    @cached_property
    def style(self) -> Style | None:
        """None for a subagent, the default style and the other built-in ones."""
        return None if self.agent_name else style_in_use(styles_in(self.session.scopes), self._chosen_style)

    @property
    def _chosen_style(self) -> str | None:
        node = self.session.settings.value("outputStyle")
        return node.text if node else None

    @property
    def style_name(self) -> str:
        if self.style:
            return self.style.id
        return (None if self.agent_name else built_in_style(self._chosen_style or "")) or "default"

    @cached_property
    def prompts(self) -> list[SentText]:
        """The other texts that the files give: a style, an agent's prompt, memory, and the organization's text."""
        found = []
        if self.style:
            found.append(SentText(self.style.document.path, length(self.style.text), "start", "the output style"))
        if (agent := self._agent or self._main_agent) and agent.body:
            found.append(SentText(agent.document.path, length(agent.body.text.strip()), "start", "the agent's prompt"))
        if self._is_instructed and (managed := self.session.settings.value("claudeMd")) and managed.text:
            found.append(SentText(managed.tree.source.path, length(managed.text.strip()), "start", "`claudeMd`"))
        if self.session.settings.is_on("autoMemoryEnabled", default=True):
            found += self._memories(agent)
        return found

    def _memories(self, agent: Agent | None) -> Iterator[SentText]:
        project, user_folder = self.session.project, self.session.user_folder
        if agent and (folder := agent.memory_folder):
            if not folder.startswith("~"):
                source = project.read(f"{project.root}/{folder}/MEMORY.md")
            else:
                path = f"{user_folder}{folder.removeprefix('~/.claude')}/MEMORY.md"
                source = project.workspace.source(path) if user_folder else None
            if source:
                yield SentText(source.path, length(part_given(source.text)), "start", "the agent's memory")
        if user_folder and self._is_instructed:
            key = re.sub(r"[^A-Za-z0-9]", "-", main_checkout(project.workspace, self.folder))
            moved = self.session.settings.value("autoMemoryDirectory")
            folder = re.sub("^~", project.workspace.home, moved.text) if moved and moved.text else None
            file = self.briefing.library.file_at(f"{folder or f'{user_folder}/projects/{key}/memory'}/MEMORY.md")
            if not file.is_empty:
                yield SentText(file.path, length(part_given(file.text)), "start", "the auto memory")

    @cached_property
    def agents(self) -> list[AgentEntry]:
        return agent_listing(self.session, self.limits) if self._has_tool("Agent") else []

    @cached_property
    def skills(self) -> SkillListing | None:
        return SkillListing(self.session, self.limits) if self._has_tool("Skill") else None

    @cached_property
    def later_skills(self) -> list[SkillEntry]:
        """Those that join the listing with the touched files: by their `paths`, or from a nested `.claude/skills/`."""
        if not self.skills:
            return []
        project, found = self.session.project, {}
        for path in (each for each in self.touched if paths.is_within(each, self.folder)):
            relative = paths.relative(path, self.folder)
            for skill in self.session.skills.values():
                if skill.waits_for_paths and cover(patterns_in(skill.root["paths"]), relative):
                    found[skill.id] = skill
            for scope in project.workspace.context(paths.parent(path)).scopes:
                if not scope.is_plugin and scope.root != self.folder and paths.is_within(scope.root, self.folder):
                    found |= {name: each for name, each in by_name(scope).items() if not each.is_command}
        return [self.skills.entry_of(skill) for skill in found.values() if skill.model_may_run]

    @property
    def unlisted_skills(self) -> dict[str, str]:
        """The reason for each skill that loads and is not listed."""
        if not self.skills:
            return {}
        listed = {entry.name for entry in (*self.skills.entries, *self.later_skills)}
        loaded = (offer.thing for offer in self.session.skill_offers if not offer.absence)
        return {
            skill.id: skill.absence or why_unlisted(skill) or "`skillOverrides` hides it"
            for skill in loaded
            if skill.id not in listed
        }
