"""Generates agents, skills, commands and workflows, and compares the two listings that the model is sent."""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from agentlint import paths
from agentlint.claude.instructions.agent_listing import agent_listing, line_of
from agentlint.claude.instructions.file import length
from agentlint.claude.instructions.limits import Limits
from agentlint.claude.instructions.skill_listing import SkillListing
from agentlint.claude.session.start import start_session
from agentlint.hosts import HOSTS
from agentlint.project.files import DiskFiles
from agentlint.project.workspace import Workspace
from conformance import Json, probe
from conformance.outcome import Outcome, compared

WORDS = [
    *("Reviews", "the", "service", "when", "asked.", "Use", "for", "a", "list", "<example>", "a\nb", "a\t\tb", "é"),
    *("检查服务", "🚀", "✅", "a\u200bb", "a\\nb", "→", "—", '"quoted"'),
]
NAMES = ["ship", "Ship-it", "ship_it", "ship2", "a.b", "Zoo", "audit", "9lives", "simplify", "init", "notes"]
SKILL_LINES = [
    *("disable-model-invocation: true", "paths: src/**", "name: other", "name: Two Words", "user-invocable: false"),
    *("when_to_use: When asked.", "when_to_use: When asked."),
]
AGENT_LINES = [
    *("tools: Read, Grep", "tools: Bash(git *), Task, Zzz", "tools: []", 'tools: "*"', "tools: Read, Write"),
    *("disallowedTools: Write, Edit", "disallowedTools: Read", "memory: project"),
]
SETTINGS: list[Json] = [
    *(
        {},
        {"model": "claude-sonnet-4-5"},
        {"model": "claude-opus-4-6[1m]"},
        {"model": "haiku"},
        {"model": "claude-opus-4-7"},
    ),
    *({"skillListingBudgetFraction": 0.004}, {"skillListingMaxDescChars": 300}, {"disableBundledSkills": True}),
    *({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "12000"}}, {"env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}}),
    *({"skillOverrides": {"ship": "name-only", "audit": "off", "loop": "off"}}, {"autoMemoryEnabled": False}),
    {"permissions": {"deny": ["Agent(Plan)", "Agent(agent1)"]}},
]


def compare(claude: Path, random: Random, count: int) -> Iterator[Outcome]:
    """Each input is a project, which needs a session of its own."""
    for _ in range(count):
        settings = random.choice(SETTINGS) | random.choice(SETTINGS)
        files = _project(random) | {".claude/settings.json": json.dumps(settings)}
        agents, skills = probe.listings(probe.ask_about(claude, files, "--prompts", "--plugin=kit")["main"])
        with tempfile.TemporaryDirectory() as scratch:
            root = paths.on_disk(scratch)
            probe.write(Path(root), files | {".git/HEAD": ""})
            session = start_session(
                Workspace(HOSTS, DiskFiles()), root, plugin_folders=[f"{root}/kit"], with_user=False
            )
            limits = Limits(session.settings)
            has_memory = session.settings.is_on("autoMemoryEnabled", default=True)
            listed = agent_listing(session, limits)
            lines = [line_of(session.agents[each.name], has_memory=has_memory) for each in listed if each.document]
            ours = sum(each.characters + 1 for each in listed) - 1, [line for line in lines if line not in agents]
            yield compared(
                f"the agent listing with {settings}: size, and lines that are not sent", ours, (length(agents), [])
            )
            listing = SkillListing(session, limits)
            lines = [each.line for each in listing.entries if each.document and f"{each.line}\n" not in f"{skills}\n"]
            bare = [each.label for each in listing.entries if not each.text]
            yield compared(
                f"the skill listing with {settings}: size, bare names, and lines that are not sent",
                (listing.characters, bare, lines),
                (length(skills), re.findall(r"(?m)^- (\S+(?: \(\S+\))?)$", skills), []),
            )


def _text(random: Random, most: int) -> str:
    return " ".join(random.choices(WORDS, k=random.randint(1, most)))


def _definition(random: Random, lines: list[str], most: int, chance: float = 0.9) -> str:
    if random.random() < chance:
        lines = [*lines, f"description: {json.dumps(_text(random, most), ensure_ascii=False)}"]
    return "\n".join(["---", *lines, "---", "", random.choice(["# ", ""]) + _text(random, 30), ""])


def _project(random: Random) -> dict[str, str]:
    files = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}
    most = random.choice([20, 150, 400])
    for folder in (".claude", "kit"):
        names = [*random.sample(NAMES, 6), *(f"skill{number}" for number in range(random.randint(0, 20)))]
        for name in names:
            path = random.choice([f"skills/{name}/SKILL.md", f"commands/{name}.md", f"commands/team/{name}.md"])
            lines = [
                line.replace("other", f"other-{name}") for line in random.sample(SKILL_LINES, random.choice([0, 0, 1]))
            ]
            files[f"{folder}/{path}"] = _definition(random, lines, most)
        meta = {"name": random.choice(["flow", "zflow"]), "description": _text(random, most)}
        files[f"{folder}/workflows/flow.js"] = f"export const meta = {json.dumps(meta, ensure_ascii=False)}\n"
        for number in range(6):
            lines = [f"name: agent{number}", *random.sample(AGENT_LINES, random.randint(0, 3))]
            files[f"{folder}/agents/agent{number}.md"] = _definition(random, lines, 30)
    return files
