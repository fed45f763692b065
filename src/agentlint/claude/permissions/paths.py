"""Path rules and protected paths."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from agentlint.claude import facts
from agentlint.claude.permissions.policy import Effect, PermissionEntry, PermissionState
from agentlint.paths import is_within
from agentlint.syntax.globs import Globs


def anchored(entry: PermissionEntry) -> tuple[str, str]:
    """A path rule's anchor (`//`, `~/`, `/` or none) and its pattern from there, in gitignore's syntax."""
    pattern = entry.rule.pattern
    sign, pattern = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern.removeprefix("./"))
    anchor = next((anchor for anchor in ("//", "~/", "/") if pattern.startswith(anchor)), "")
    if anchor and (sign or pattern == anchor):
        return "", ""
    pattern = re.sub("/+", "/", f"/{pattern[len(anchor) :]}" if anchor else pattern)
    # `a/**` is read as `a`, which stands at any depth. Only allow rules keep it in its place.
    if folder := pattern.removesuffix("/**") if pattern.endswith("/**") else "":
        pattern = f"/{folder}" if entry.effect == "allow" and "/" not in folder else folder
    return anchor, sign + re.sub("^#", r"\\#", pattern)


@lru_cache(maxsize=1024)
def _globs(pattern: str) -> Globs:
    return Globs([pattern], ignore_case=True)


def deciding(patterns: Sequence[tuple[str, PermissionEntry]], relative: str) -> PermissionEntry | None:
    """The rule that takes in a path. As in git, no exception reaches below a folder that has matched."""
    lowered = relative.lower()
    # Translating a pattern is slow, so first look for its plain stretches.
    likely = [
        (pattern, entry)
        for pattern, entry in reversed(patterns)
        if all(piece in lowered for piece in re.split(r"[*?/! ]", re.split(r"[\[\\]", pattern.lower())[0]))
    ]
    for level in (*(relative[: slash.end()] for slash in re.finditer("/", relative)), relative):
        verdicts = ((_globs(pattern).verdict(level), entry) for pattern, entry in likely)
        verdict, entry = next((pair for pair in verdicts if pair[0] is not None), (None, None))
        if verdict:
            return entry
    return None


def path_rules(policy: PermissionState, tool: str, effect: Effect, path: str) -> Iterator[PermissionEntry]:
    """The `Read` or `Edit` rules of one effect that cover an absolute path, or what it links to."""
    lists: defaultdict[tuple[str, str, str], list[tuple[str, PermissionEntry]]] = defaultdict(list)
    for entry in policy.entries:
        if entry.effect == effect and entry.rule.name == tool and not entry.rule.is_whole_tool:
            anchor, pattern = anchored(entry)
            folder = {"//": "", "~/": policy.home, "/": entry.root or policy.project, "": policy.project}[anchor]
            lists[entry.origin, anchor, folder].append((pattern, entry))
    for (_, _, folder), patterns in lists.items():
        forms = {(path, folder), (policy.follow_links(path), policy.follow_links(folder))}
        found = [
            deciding(patterns, _from(base, form)) if form != base and is_within(form, base) else None
            for form, base in sorted(forms)
        ]
        if effect != "allow" or all(found):
            yield from [entry for entry in found if entry][:1]


def _from(folder: str, path: str) -> str:
    """From the root, `C:/x` is `c/x`, as the rule `//c/x` spells it."""
    return re.sub(r"^([A-Za-z]):", r"\1", path[len(folder) :]).lstrip("/")


def is_memory(path: str, project: str) -> bool:
    folders = facts.load("permissions")["protected"]["memory"]
    return path.endswith(".md") and any(is_within(path, f"{project}/{folder}") for folder in folders)


def protected_part(path: str, project: str) -> str | None:
    """The protected folder or file name in an absolute path."""
    if is_memory(path, project):
        return None
    protected = facts.load("permissions")["protected"]
    path = f"{path}/".lower().replace(f"/{protected['worktrees']}/", "/")
    folders = (folder for folder in protected["folders"] if f"/{folder}/" in path)
    return next(folders, None) or next((name for name in protected["files"] if path.endswith(f"/{name}/")), None)
