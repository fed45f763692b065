"""Reads `agentlint.toml`, or `[tool.agentlint]` in `pyproject.toml`. Any mistake in it stops the run."""

import os

from agentlint import UserError, paths, schemas
from agentlint.config.setting import Setting, shown
from agentlint.config.values import MAX_BYTES, Config, Patterns, Policy, ReadFile
from agentlint.finding import Severity, code
from agentlint.source import Source

_KEYS = (
    *("extends", "select", "ignore", "exclude", "baseline", "severity", "per-path-ignores", "known"),
    *("policy", "test", "user-folder", "also-read-by"),
)
_KNOWN = ("tools", "models", "events", "keys")
_POLICY_KEYS = (
    *("paths", "reason", "forbidden-tools", "allowed-models", "allowed-modes", "required-fields", "max-turns"),
    *("allowed-servers", "allowed-marketplaces"),
)
_MAX_EXTENDED = 10


def read(path: str, read_file: ReadFile) -> Config | None:
    """With the files that it extends. None for a `pyproject.toml` that has no table of ours."""
    try:
        table = _table(path, read_file)
    except OSError as error:
        if _is_shared(path):
            return None
        raise UserError(f"{shown(path)}: cannot read the configuration: {_cause(error)}") from error
    if table is None:
        return None
    tables = [table]
    while tables[-1].get("extends").value is not None:
        tables.append(_extended(tables, read_file))
    config = Config()
    for each in reversed(tables):
        config = _added(config, each, paths.parent(path), is_own=each is table)
    return config


def gates_in(path: str, read_file: ReadFile) -> Setting | None:
    """What a file that is not in use holds of policy or tests. Its mistakes are no concern."""
    try:
        table = _table(path, read_file)
    except (OSError, UserError):
        return None
    gates = [table.get(key) for key in ("policy", "test", "extends")] if table else []
    return next((gate for gate in gates if gate.value), None)


def _is_shared(path: str) -> bool:
    return paths.name(path) == "pyproject.toml"


def _cause(error: Exception) -> str:
    is_absent = isinstance(error, FileNotFoundError)
    return "there is no such file" if is_absent else "it must be a readable file of at most 1 MiB"


def _table(path: str, read_file: ReadFile) -> Setting | None:
    source = Source(path, read_file(path))
    if _is_shared(path) and "agentlint" not in source.text:
        return None
    if len(source.data) > MAX_BYTES:
        raise UserError(f"{shown(path)}: cannot read the configuration: it must be at most 1 MiB")
    try:
        top = Setting.parse(source)
    except UserError:
        if _is_shared(path) and "tool.agentlint" not in source.text:
            return None
        raise
    nested = top.get("tool").get("agentlint")
    if nested.value is None:
        return None if _is_shared(path) else top
    if paths.name(path) == "agentlint.toml":
        raise nested.error("`[tool.agentlint]` is for pyproject.toml; here, put the settings at the top level")
    return nested


def _extended(tables: list[Setting], read_file: ReadFile) -> Setting:
    """The table that the last of them extends."""
    extends = tables[-1].get("extends")
    if "://" in extends.text():
        raise extends.error("`extends` takes a path, since agentlint opens no connection; check the file out first")
    path = _path(extends, paths.parent(extends.source.path)) or ""
    if len(tables) > _MAX_EXTENDED or any(table.source.path == path for table in tables):
        raise extends.error(f"`extends` leads in a circle, or through more than {_MAX_EXTENDED} files")
    try:
        table = _table(path, read_file)
    except (OSError, ValueError) as error:  # ValueError: the path holds a NUL.
        raise extends.error(f"cannot extend {code(extends.text())}: {_cause(error)}") from error
    if table is None:
        raise extends.error(f"cannot extend {code(extends.text())}: it has no `[tool.agentlint]` table")
    return table


def _added(base: Config, table: Setting, folder: str, *, is_own: bool) -> Config:
    """Lists and tables add up. `select` and single values replace the base's. All paths count from `folder`."""
    table.entries(_KEYS)
    severities, per_path = table.get("severity").entries(), table.get("per-path-ignores").entries()
    lists = (table.get("select"), table.get("ignore"), *per_path)
    mentions = {name.text(): name for names in lists for name in names.strings()}
    select, exclude = _texts(table.get("select")), _patterns(table.get("exclude"), folder)
    known = dict(base.known)
    for entry in table.get("known").entries(_KNOWN):
        known[entry.key] = known.get(entry.key, frozenset()).union(_texts(entry))
    ignores = [(Patterns(folder, [_pattern(entry.key, entry)]), _texts(entry)) for entry in per_path]
    policies = [_policy(each, folder, known, is_own=is_own) for each in _tables(table.get("policy"))]
    hosts = [host.choice(["copilot"], "host that reads them") for host in table.get("also-read-by").strings()]
    return Config(
        select=select or base.select,
        ignore=(*(name for name in base.ignore if name not in select), *_texts(table.get("ignore"))),
        exclude=(*base.exclude, exclude) if exclude else base.exclude,
        known=known,
        severities={**base.severities, **{entry.key: _severity(entry) for entry in severities}},
        per_path_ignores=(*base.per_path_ignores, *ignores),
        policies=(*base.policies, *policies),
        tests=(*base.tests, *_tables(table.get("test"))),
        user_folder=_path(table.get("user-folder"), folder) or base.user_folder,
        also_read_by=tuple(dict.fromkeys((*base.also_read_by, *hosts))),
        baseline=_path(table.get("baseline"), folder) or base.baseline,
        folder=folder,
        mentions={**base.mentions, **mentions, **{entry.key: entry for entry in severities}},
        files=(table.source.path, *base.files),
        is_imposed=bool(base.policies),
    )


def _tables(setting: Setting) -> list[Setting]:
    return setting.items(f"a list of tables; write `[[{setting.key}]]`, with double brackets")


def _path(setting: Setting, folder: str) -> str | None:
    path = setting.text()
    if not path:
        return None
    return paths.absolute(path) if os.path.isabs(path) else paths.join(folder, path)


def _texts(setting: Setting) -> tuple[str, ...]:
    return tuple(item.text() for item in setting.strings())


def _severity(setting: Setting) -> Severity:
    if setting.value == "off":
        raise setting.error(f"`off` is no severity; put {code(setting.key)} in `ignore`")
    return Severity(setting.choice(list(Severity), "severity"))


def _patterns(setting: Setting, folder: str) -> Patterns | None:
    patterns = [_pattern(item.text(), item) for item in setting.strings()]
    return Patterns(folder, patterns) if patterns else None


def _pattern(pattern: str, setting: Setting) -> str:
    """Refuses what would silently match nothing."""
    if pattern.startswith("../"):
        raise setting.error(f"the pattern {code(pattern)} leaves this file's folder; move the file up")
    return pattern[1:] if pattern.startswith("./") else pattern


def _policy(table: Setting, folder: str, known: dict[str, frozenset[str]], *, is_own: bool) -> Policy:
    table.entries(_POLICY_KEYS)
    agent = schemas.load("agent")["properties"]
    modes, turns = table.get("allowed-modes"), table.get("max-turns")
    if turns.value is not None and (type(turns.value) is not int or turns.value < 1):
        raise turns.error("`max-turns` must be a whole number above 0")
    fields = [*agent, *sorted(known.get("keys", ()))]
    asked_modes = tuple(mode.choice(agent["permissionMode"]["enum"], "permission mode") for mode in modes.strings())
    return Policy(
        paths=_patterns(table.get("paths"), folder),
        reason=table.get("reason").text(),
        forbidden_tools=tuple(table.get("forbidden-tools").strings()),
        allowed_models=_allowed(table.get("allowed-models")),
        allowed_modes=None if modes.value is None else asked_modes,
        required_fields=tuple(
            name.choice(fields, "field of an agent, and is not in `known.keys`")
            for name in table.get("required-fields").strings()
        ),
        max_turns=turns.value,
        allowed_servers=_allowed(table.get("allowed-servers")),
        allowed_marketplaces=_allowed(table.get("allowed-marketplaces")),
        own_paths=tuple(table.get("paths").strings()) if is_own else (),
    )


def _allowed(setting: Setting) -> tuple[str, ...] | None:
    """An empty list allows nothing, and an absent one anything."""
    return None if setting.value is None else _texts(setting)
