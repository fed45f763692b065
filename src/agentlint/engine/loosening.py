"""How a change weakens agentlint's own gates: a team's policy and its tests."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from agentlint import UserError, paths
from agentlint.capabilities.change import Change, change_at
from agentlint.capabilities.keys import canonical
from agentlint.capabilities.records import UNSURE, WIDENS
from agentlint.capabilities.state import State
from agentlint.config import FILE_NAMES, POLICY_GROUP, Config, Finder, Policy
from agentlint.config.setting import Setting
from agentlint.config.values import Patterns
from agentlint.engine.selection import Selection, expand
from agentlint.finding import Severity, code, series
from agentlint.hosts import all_rules
from agentlint.project.document import Document
from agentlint.project.git_files import GitFiles
from agentlint.rules.policy.patterns import is_model
from agentlint.syntax.suppression import comments

_ALLOWLISTS = ("allowed_models", "allowed_modes", "allowed_servers", "allowed_marketplaces")
_ANY_NAME = "\N{REPLACEMENT CHARACTER}"


def finder_in(files: GitFiles, file: str | None = None) -> Finder:
    def read(path: str) -> bytes:
        real = files.real(path)
        if paths.is_within(real, files.root) and not files.entry(real):
            raise FileNotFoundError
        return files.read(real)

    return Finder(file, names_in=files.entries, read=read)


def loosenings(before: State, after: State, file: str | None) -> list[Change]:
    """`file` is one more configuration, which `check` is given with `--config`."""
    listed = (*before.files.paths, *after.files.paths)
    folders = sorted({paths.parent(path) for path in listed if paths.name(path) in FILE_NAMES})
    found = [change for folder in folders for change in _in_folder(before, after, folder, None)]
    if file:
        found += _in_folder(before, after, after.files.root, file)
    return list(dict.fromkeys(found))


def _in_folder(before: State, after: State, folder: str, file: str | None) -> list[Change]:
    try:
        old = finder_in(before.files, file).at(folder)
    except UserError:  # It held nobody to anything, since `check` did not run.
        return []
    if not (old.policies or old.tests) or not after.files.entries(folder):
        return []
    try:
        finder = finder_in(after.files, file)
        new = finder.at(folder)
        path = (new.files or old.files)[0]
        governed = [each for each in after.documents if paths.is_within(each.path, folder)]
        governed = [each for each in governed if finder.at(paths.parent(each.path)) is new]
        texts = [text for policy in old.policies for text in _dropped_demands(policy, new.policies)]
        texts += _silencings(old, new, governed) if old.policies and new.policies else ()
        texts += _escapes(before, after, old, new)
        found = [change_at("configuration", path, "policy", text, WIDENS) for text in texts]
        found += (change_at("configuration", path, "test", text, WIDENS) for text in _dropped_tests(folder, old, new))
        return [*found, *(_excuses(before, after, old, new, governed) if old.policies else ())]
    except UserError as error:
        return [change_at("configuration", old.files[0], "policy", "cannot be read", UNSURE, str(error))]


def _dropped_tests(folder: str, old: Config, new: Config) -> Iterator[str]:
    """A new file further down leaves the tests of the one above as they are."""

    def demand(test: Setting) -> str:
        return canonical({entry.key: entry.value for entry in test.entries() if entry.key != "name"})

    kept = set(map(demand, new.tests))
    for test in () if old.folder != folder and new.folder == folder else old.tests:
        if demand(test) not in kept:
            yield f"drops or changes the test of {code(str(test.get('call').value or test.get('event').value))}"


def _excuses(before: State, after: State, old: Config, new: Config, governed: list[Document]) -> Iterator[Change]:
    if excused := _baseline_entries(after.files, new) - _baseline_entries(before.files, old):
        rules = series(code(rule) for rule in sorted({rule for _, rule, _ in excused}))
        yield change_at("baseline", str(new.baseline), "policy", f"excuses more breaches of {rules}", WIDENS)
    had, has = (
        Counter((each.name, rule) for each in state.documents for rule in _excused_by_comment(each))
        for state in (before, after)
    )
    for document in () if new.is_imposed else governed:
        is_changed = before.version(document.path) != after.version(document.path)
        for rule in sorted(_excused_by_comment(document)) if is_changed else ():
            if has[document.name, rule] > had[document.name, rule]:
                message = f"has a new comment that switches {code(rule)} off"
                yield change_at("file", document.path, "policy", message, WIDENS)


def _escapes(before: State, after: State, old: Config, new: Config) -> Iterator[str]:
    """A file that leaves the paths of a policy. It is known again by its name or by its content."""
    left = [each for each in before.documents if not after.files.entry(each.path)]
    arrived = [each for each in after.documents if not before.files.entry(each.path)]
    for policy in old.policies:
        bound = [each for each in left if policy.paths and policy.paths.cover(each.path)]
        marks = {mark for each in bound for mark in (each.name, before.version(each.path))}
        for document in (each for each in arrived if {each.name, after.version(each.path)} & marks):
            heirs = [
                each._replace(paths=None)
                for each in new.at(paths.parent(document.path)).policies
                if not each.paths or each.paths.cover(document.path)
            ]
            if any(_dropped_demands(policy, heirs)):
                yield f"no longer holds {code(document.name)} to the policy, since it has moved"


def _holds_wherever(new: Policy, old: Policy) -> bool:
    if new.paths is None or old.paths is None:
        return new.paths is None
    added = set(new.paths.written) - set(old.paths.written)
    if new.paths.folder != old.paths.folder or any(each.startswith("!") for each in added):
        return False
    dropped = [each for each in old.paths.written if each not in new.paths.written and not each.startswith("!")]
    return all(_covers(new.paths, pattern) for pattern in dropped)


def _covers(patterns: Patterns, other: str) -> bool:
    """Whether they cover all that another pattern does, tried on paths in which a name of no file fills each star."""
    if set("?[\\") & set(other + "".join(patterns.written)):
        return False
    narrow = Patterns(patterns.folder, [other])
    depths = [f"{_ANY_NAME}/" * depth for depth in (0, 1, 2, 9)]
    stems = {other.strip("/").replace("**/", steps).replace("**", "*").replace("*", _ANY_NAME) for steps in depths}
    tried = (
        f"{patterns.folder}/{above}{stem}/{below}".rstrip("/") for stem in stems for above in depths for below in depths
    )
    covered = list(filter(narrow.cover, tried))
    return bool(covered) and all(map(patterns.cover, covered))


def _is_forbidden(tool: str, forbidden: set[str]) -> bool:
    broader = ("mcp__*", "__".join(tool.split("__")[:2])) if tool.startswith("mcp__") else ()
    return not forbidden.isdisjoint([tool, *broader, *(f"{each}__*" for each in broader)])


def _dropped_demands(policy: Policy, policies: Sequence[Policy]) -> Iterator[str]:
    heirs = [each for each in policies if _holds_wherever(each, policy)]
    where = f" in {series(map(code, policy.paths.written))}" if policy.paths else ""
    forbidden = {tool.text() for heir in heirs for tool in heir.forbidden_tools}
    if freed := [code(tool.text()) for tool in policy.forbidden_tools if not _is_forbidden(tool.text(), forbidden)]:
        yield f"no longer forbids {series(freed)}{where}"
    required = {field for heir in heirs for field in heir.required_fields}
    if waived := [code(field) for field in policy.required_fields if field not in required]:
        yield f"no longer requires {series(waived)}{where}"
    if policy.max_turns and not any(heir.max_turns and heir.max_turns <= policy.max_turns for heir in heirs):
        yield f"no longer limits turns to {policy.max_turns}{where}"
    for field in _ALLOWLISTS:
        allowed = getattr(policy, field)
        lists = [set(each) for heir in heirs if (each := getattr(heir, field)) is not None]
        if allowed is None:
            continue
        added = set.intersection(*lists).difference(allowed) if lists else set()
        if field == "allowed_models":
            added = {model for model in added if not any(is_model(model, pattern) for pattern in allowed)}
        if added or not lists:
            yield f"loosens {code(field.replace('_', '-'))}{where}"


def _silencings(old: Config, new: Config, governed: list[Document]) -> Iterator[str]:
    """The settings that keep a breach from failing `check`, though the policy stands."""
    was, now = Selection(old), Selection(new)

    def fails(selection: Selection, id: str) -> bool:
        rule = selection.choose(all_rules()[id])
        return rule is not None and rule.severity is Severity.ERROR

    active = [id for id in sorted(_policy_rules()) if fails(was, id)]
    if muted := [code(id) for id in active if not fails(now, id)]:
        yield f"no longer fails on {series(muted)}"
    if readers := [code(host) for host in old.also_read_by if host not in new.also_read_by]:
        yield f"no longer judges the agents as {series(readers)} reads them"

    def is_checked(config: Config, selection: Selection, path: str) -> bool:
        return not config.excludes(path) and not any(selection.is_ignored_in(all_rules()[id], path) for id in active)

    bound = (each.path for each in governed if any(not one.paths or one.paths.cover(each.path) for one in old.policies))
    if freed := [path for path in bound if is_checked(old, was, path) and not is_checked(new, now, path)]:
        yield f"no longer holds {series(code(paths.name(path)) for path in freed)} to the policy"


@cache
def _policy_rules() -> set[str]:
    return expand([POLICY_GROUP])


def _baseline_entries(files: GitFiles, config: Config) -> set[tuple[str, str, str]]:
    """Those that excuse a breach. A file that does not parse excuses none, since it stops `check`."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        rows = json.loads(files.read(files.real(config.baseline)))["findings"] if config.baseline else []
        return {(row["path"], row["rule"], row["fingerprint"]) for row in rows if row["rule"] in _policy_rules()}
    return set()


def _excused_by_comment(document: Document) -> set[str]:
    found = comments(document.frontmatter) if document.frontmatter else []
    return {name.text for comment in found for name in comment.names} & {
        *_policy_rules(),
        POLICY_GROUP,
        "all",
        "default",
    }
