"""Compares the names in agentlint's facts and schemas with those that a release knows."""

from collections.abc import Collection, Iterator
from pathlib import Path

from agentlint import schemas
from agentlint.claude import facts
from agentlint.claude.tools import ALIASES, REPLACED_BY, TOOLS
from conformance import Json
from conformance.inventory import Inventory
from conformance.outcome import Outcome

# Claude Code takes `manual` for `default` without listing it, and reads these two fields only in a plugin's agent.
UNLISTED_MODES = ["manual"]
UNLISTED_FIELDS = ["when_to_use", "when-to-use"]
# The SDK's types name these, though a session without them does not know them.
UNLISTED_TOOLS = ["ObserverReport", "ProposeSkills", "RefreshMcpTools"]


def check(claude: Path) -> Iterator[Outcome]:
    release = Inventory(claude)
    known = [*TOOLS, *ALIASES]
    yield compare("inherited tools", facts.load("tools")["inherited"], release.inherited_tools())
    yield compare("tools", known, release.tools(known), either_way=[*REPLACED_BY, *UNLISTED_TOOLS])
    yield compare("hook events", schemas.load("hooks")["properties"], release.events())
    yield compare("handler types", _enum("hooks#/$defs/handler/properties/type"), release.handler_types())
    fields = schemas.load("agent")["properties"]
    yield compare("agent fields", fields, release.agent_fields(fields), either_way=UNLISTED_FIELDS)
    for field in ("permissionMode", "memory", "isolation"):
        yield compare(f"`{field}` values", fields[field]["enum"], release.agent_values(field), UNLISTED_MODES)
    yield compare("`effort` values", _enum("agent#/$defs/level"), release.agent_values("effort"))
    fields = schemas.load("plugin")["properties"]
    yield compare("plugin.json fields", fields, release.manifest_fields(fields))
    yield from listings(*release.listings())
    settings = schemas.load("settings")
    yield from _settings("settings", settings, release.settings())
    yield from _settings("`permissions`", settings["properties"]["permissions"], release.settings("permissions"))


def compare(subject: str, ours: Collection[str], theirs: set[str] | None, either_way: Collection[str] = ()) -> Outcome:
    """A list that cannot be read fails too: a reworded message must not pass for an unchanged list."""
    if theirs is None:
        return Outcome(subject, "this release does not list them, or words its messages differently")
    differences = {"agentlint lacks": theirs - set(ours), "not in this release:": set(ours) - theirs}
    shown = {label: sorted(names - set(either_way)) for label, names in differences.items()}
    return Outcome(subject, "; ".join(f"{label} {', '.join(names)}" for label, names in shown.items() if names) or None)


def listings(agents: dict[str, str], skills: dict[str, str]) -> Iterator[Outcome]:
    """The built-in entries, each with its size, since the budget's arithmetic rests on them."""
    known = facts.load("instructions")
    ours = [f"{name} ({size})" for name, size in known["listed_agents"].items()]
    theirs = {f"{name} ({len(f'- {name}: {text}')})" for name, text in agents.items()}
    yield compare("built-in agents' lines", ours, theirs or None)
    ours = [f"{name} ({row['width'] + row.get('breaks', 0)})" for name, row in known["listed_skills"].items()]
    yield compare("built-in skills' texts", ours, {f"{name} ({len(text)})" for name, text in skills.items()} or None)


def _enum(reference: str) -> list[str]:
    return list(schemas.load(reference)["enum"])


def _settings(subject: str, ours: Json, theirs: Json | None) -> Iterator[Outcome]:
    yield compare(f"{subject} keys", ours["properties"], set(theirs["properties"]) if theirs else None)
    for key, schema in theirs["properties"].items() if theirs else ():
        if "enum" in schema and (values := ours["properties"].get(key, {}).get("enum")):
            yield compare(f"`{key}` values", values, set(schema["enum"]), UNLISTED_MODES)
