"""Reads `agentlint.toml`, or `[tool.agentlint]` in `pyproject.toml`. Any mistake in it stops the run."""

import os
import posixpath

from agentlint import UserError, paths, schemas
from agentlint.config import Config, Policy
from agentlint.config.setting import Setting, shown
from agentlint.finding import Severity, code
from agentlint.source import Source
from agentlint.syntax.globs import Paths

_KEYS = (
    "select",
    "ignore",
    "exclude",
    "baseline",
    "severity",
    "per-path-ignores",
    "known",
    "policy",
    "test",
    "user-folder",
    "also-read-by",
)
_KNOWN = ("tools", "models", "events", "keys")
_POLICY_KEYS = [field.replace("_", "-") for field in Policy._fields]
_MAX_BYTES = 1024 * 1024


def read(path: str) -> Config | None:
    """None for a `pyproject.toml` that has no table of ours."""
    is_shared = path.endswith("/pyproject.toml")
    if not (os.path.isfile(path) and os.access(path, os.R_OK) and os.path.getsize(path) <= _MAX_BYTES):
        if is_shared:
            return None
        cause = "it must be a readable file of at most 1 MiB" if os.path.exists(path) else "there is no such file"
        raise UserError(f"{shown(path)}: cannot read the configuration: {cause}")
    with open(path, "rb") as file:
        source = Source(path, file.read())
    if is_shared and "tool.agentlint" not in source.text:
        return None
    top = Setting.parse(source)
    nested = top.get("tool").get("agentlint")
    if nested.value is not None and path.endswith("/agentlint.toml"):
        raise nested.error("`[tool.agentlint]` is for pyproject.toml; here, put the settings at the top level")
    if nested.value is None and is_shared:
        return None
    return _config(top if nested.value is None else nested, path.rpartition("/")[0])


def _config(table: Setting, folder: str) -> Config:
    table.entries(_KEYS)
    select, ignore = table.get("select").strings(), table.get("ignore").strings()
    severities, per_path = table.get("severity").entries(), table.get("per-path-ignores").entries()
    named = (*select, *ignore, *(name for entry in per_path for name in entry.strings()))
    known = {entry.key: frozenset(_texts(entry)) for entry in table.get("known").entries(_KNOWN)}
    exclude, baseline = _paths(table.get("exclude"), folder), table.get("baseline").text()
    policies = table.get("policy").items("a list of tables; write `[[policy]]`, with double brackets")
    return Config(
        select=tuple(name.text() for name in select),
        ignore=tuple(name.text() for name in ignore),
        exclude=(exclude,) if exclude else (),
        known=known,
        severities={entry.key: _severity(entry) for entry in severities},
        per_path_ignores=tuple((Paths(folder, [_pattern(entry.key, entry)]), _texts(entry)) for entry in per_path),
        policies=tuple(_policy(policy, folder, known) for policy in policies),
        baseline=posixpath.normpath(baseline if os.path.isabs(baseline) else f"{folder}/{baseline}")
        if baseline
        else None,
        tests=tuple(table.get("test").items("a list of tables; write `[[test]]`, with double brackets")),
        user_folder=paths.join(folder, user_folder) if (user_folder := table.get("user-folder").text()) else None,
        also_read_by=tuple(
            host.choice(["copilot"], "host that reads them") for host in table.get("also-read-by").strings()
        ),
        folder=folder,
        mentions={name.text(): name for name in named} | {entry.key: entry for entry in severities},
    )


def _texts(setting: Setting) -> tuple[str, ...]:
    return tuple(item.text() for item in setting.strings())


def _severity(setting: Setting) -> Severity:
    if setting.value == "off":
        raise setting.error(f"`off` is no severity; put {code(setting.key)} in `ignore`")
    return Severity(setting.choice(list(Severity), "severity"))


def _paths(setting: Setting, folder: str) -> Paths | None:
    patterns = [_pattern(item.text(), item) for item in setting.strings()]
    return Paths(folder, patterns) if patterns else None


def _pattern(pattern: str, setting: Setting) -> str:
    """Refuses what would silently match nothing."""
    if pattern.startswith("../"):
        raise setting.error(f"the pattern {code(pattern)} leaves this file's folder; move the file up")
    return pattern[1:] if pattern.startswith("./") else pattern


def _policy(table: Setting, folder: str, known: dict[str, frozenset[str]]) -> Policy:
    table.entries(_POLICY_KEYS)
    agent = schemas.load("agent")["properties"]
    models, modes, turns = table.get("allowed-models"), table.get("allowed-modes"), table.get("max-turns")
    if turns.value is not None and (type(turns.value) is not int or turns.value < 1):
        raise turns.error("`max-turns` must be a whole number above 0")
    fields = [*agent, *sorted(known.get("keys", ()))]
    asked_modes = tuple(mode.choice(agent["permissionMode"]["enum"], "permission mode") for mode in modes.strings())
    return Policy(
        paths=_paths(table.get("paths"), folder),
        reason=table.get("reason").text(),
        forbidden_tools=tuple(table.get("forbidden-tools").strings()),
        allowed_models=None if models.value is None else _texts(models),
        allowed_modes=None if modes.value is None else asked_modes,
        required_fields=tuple(
            name.choice(fields, "field of an agent, and is not in `known.keys`")
            for name in table.get("required-fields").strings()
        ),
        max_turns=turns.value,
    )
