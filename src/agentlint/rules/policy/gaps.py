"""The ways in which a policy would pass without having been applied."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlint.config import POLICY_GROUP, Policy
from agentlint.config.setting import Setting, shown
from agentlint.finding import Problem, code
from agentlint.rules.registry import ERROR, RuleGroup
from agentlint.syntax.node import Fault

rule = RuleGroup(POLICY_GROUP)


class UnreadFile(NamedTuple):
    fault: Fault
    policy: Policy


class IdlePattern(NamedTuple):
    """An item of a policy's `paths` that covers no file. The engine finds these, and the next, once for a run."""

    setting: Setting
    folder: str
    is_at_root: bool


class HiddenSetting(NamedTuple):
    setting: Setting


@rule("policy-not-checked", ERROR)
def policy_not_checked(unread: UnreadFile) -> Iterator[Problem]:
    """A file that a policy covers could not be read, so it may hold a breach.

    Claude Code may well load a file that is linked from outside the repository, or past one of agentlint's limits.
    """
    remedy = unread.policy.with_reason("make it a readable file in the repository, or put it in `exclude`")
    yield Problem(unread.fault.span, f"the policy cannot be checked here: {unread.fault.text}", remedy)


@rule("policy-covers-nothing", ERROR)
def policy_covers_nothing(idle: IdlePattern) -> Iterator[Problem]:
    """A pattern in a policy's `paths` covers no file in the repository, so the policy would pass whatever happens.

    Patterns count from the configuration file's folder, also under `--config`, and are written as in `.gitignore`,
    which has no `{a,b}`. The paths of a file that is read through `extends` may cover nothing.
    """
    pattern = idle.setting.text()
    if "{" in pattern:
        remedy = "braces are not expanded; write one pattern for each"
    elif not idle.is_at_root:
        remedy = (
            f"patterns count from {code(shown(idle.folder) + '/', 200)}; to count from the repository's root, "
            "move this file there, or name it in `extends` in a file there"
        )
    else:
        remedy = "correct the pattern, or remove it; a file in `exclude` does not count"
    yield Problem(idle.setting.span, f"{code(pattern)} covers no file in the repository, so it binds nothing", remedy)


@rule("policy-not-read", ERROR)
def policy_not_read(hidden: HiddenSetting) -> Iterator[Problem]:
    """A `pyproject.toml` holds a policy or tests, and an `agentlint.toml` beside it is read in its place.

    Nothing would check that policy or run those tests.
    """
    message = f"`agentlint.toml` is read in place of this file, so its {code(hidden.setting.key)} has no effect"
    remedy = 'put `extends = "pyproject.toml"` at the top of `agentlint.toml`, or keep all settings in one file'
    yield Problem(hidden.setting.span, message, remedy)
