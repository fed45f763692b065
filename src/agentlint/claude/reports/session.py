"""`show --user`: what is in effect in the whole session, where it comes from, and what it hides."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from agentlint import paths
from agentlint.claude.session.offers import Offer
from agentlint.claude.session.session import whole_session
from agentlint.claude.user.installed import NOT_ENABLED
from agentlint.claude.user.layers import UserLayers
from agentlint.claude.user.state import user_state
from agentlint.finding import count, series
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal
from agentlint.project.workspace import Workspace

Row = dict[str, Any]
_IDLE_PLUGINS_LISTED = 5
_PARTS = ("agents", "skills", "servers", "plugins")


def session_data(workspace: Workspace) -> Row:
    """Of a server it gives the name alone, since a key can sit in any of its values."""
    session = whole_session(workspace)
    user = cast("UserLayers", session.user)
    rows = {
        "agents": [_row(offer) | {"description": offer.thing.description} for offer in session.agent_offers],
        "skills": [_row(offer) for offer in session.skill_offers],
        "servers": [_row(offer) for offer in user.server_offers],
        "plugins": list(_plugin_rows(user)),
    }
    in_effect = {part: sorted((row for row in rows[part] if not row["reason"]), key=_name) for part in _PARTS}
    left_out = [{"kind": part[:-1]} | row for part in _PARTS for row in rows[part] if row["reason"]]
    files = [
        {"layer": file.layer, "path": shown_path(file.document.path), "skipped": file.refusal}
        for file in session.settings.files
    ]
    state = user_state(session.project.workspace)
    stop = f"line {state.broken_line} of {paths.name(state.path)} is not JSON" if state.broken_line else None
    return {
        "folder": shown_path(session.project.root),
        "cannot_start": stop,
        "settings": files,
        **in_effect,
        "left_out": left_out,
    }


def _name(row: Row) -> str:
    return str(row["name"])


def _row(offer: Offer[Any]) -> Row:
    return {
        "name": offer.name,
        "layer": offer.layer,
        "path": shown_path(offer.path),
        "reason": offer.absence or None,
        "hidden_by": offer.hidden_by and shown_path(offer.hidden_by),
    }


def _plugin_rows(user: UserLayers) -> Iterator[Row]:
    for state in user.plugin_states:
        plugin, reason = state.plugin, state.absence
        if reason and state.meant:
            reason += f"; did you mean `{state.meant}`?"
        elif reason and not state.is_certain:
            reason += ", though Claude Code may install it as it starts"
        yield {
            "name": plugin.name if plugin else state.key.partition("@")[0],
            "key": state.key,
            "version": next((node.text for node in plugin.field("version")), None) if plugin else None,
            "path": plugin and shown_path(plugin.root),
            "set_in": shown_path(state.switch.tree.source.path) if state.switch else None,
            "reason": reason or None,
        }


def session_text(data: Row, terminal: Terminal) -> str:
    lines: list[Line] = [[("A session that starts in ", ""), (_short(data["folder"]), "bold")], []]
    if data["cannot_start"]:
        lines += [[(f"Claude Code will not start: {data['cannot_start']}", "bold red")], []]
    files = [(file["layer"], _short(file["path"]) + _note("skipped", file["skipped"])) for file in data["settings"]]
    lines += _section("Settings, the strongest first", files, terminal)
    lines += _section("Plugins", [(row["key"], _short(row["path"])) for row in data["plugins"]], terminal)
    for part in ("agents", "skills", "servers"):
        own = [
            (row["name"], f"{row['layer']}, {_short(row['path'])}") for row in data[part] if row["layer"] != "plugin"
        ]
        of_plugins = [(row["name"], "") for row in data[part] if row["layer"] == "plugin"]
        lines += _section(part.title(), [*own, *of_plugins], terminal)
    lines += _section("Not in effect", list(_left_out_rows(data["left_out"])), terminal)
    totals = ", ".join(count(len(data[part]), part[:-1]) for part in _PARTS)
    return terminal.render([*lines, *terminal.wrap([], f"In effect, beside what is built in: {totals}.")])


def _left_out_rows(rows: list[Row]) -> Iterator[tuple[str, str]]:
    """Plugins that are merely installed can be many, and share a line."""
    idle = [row["key"] for row in rows if row["kind"] == "plugin" and row["reason"] == NOT_ENABLED]
    is_folded = len(idle) > _IDLE_PLUGINS_LISTED
    yield from (_left_out(row) for row in rows if not (is_folded and row.get("key") in idle))
    if is_folded:
        yield count(len(idle), "plugin"), f"no settings file enables them: {series(idle)}"


def _left_out(row: Row) -> tuple[str, str]:
    if row["kind"] == "plugin":
        return f"plugin {row['key']}", row["reason"] + _note("set in", row["set_in"] and _short(row["set_in"]))
    reason = f"hidden by {_short(row['hidden_by'])}" if row["hidden_by"] else row["reason"]
    return f"{row['kind']} {row['name']}", f"{_short(row['path'])}: {reason}"


def _note(label: str, text: str | None) -> str:
    return f" ({label}: {text})" if text else ""


def _short(shown: str) -> str:
    """A path outside the working directory reads better from the home folder."""
    path, home = paths.absolute(shown), paths.home()
    if not shown.startswith(".."):
        return shown
    return f"~/{paths.relative(path, home)}" if paths.is_within(path, home) else path


def _section(title: str, rows: Sequence[tuple[str, str]], terminal: Terminal) -> Iterator[Line]:
    if rows:
        width = min(max((len(name) for name, text in rows if text), default=0), 32)
        yield [(title, "bold")]
        for name, text in rows:
            yield from terminal.wrap([(f"  {name:<{width}}  ", "")], text, "dim") if text else [[(f"  {name}", "")]]
        yield []
