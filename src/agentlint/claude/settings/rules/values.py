"""The values in a settings file, and the file itself."""

import re
from collections.abc import Iterator

from agentlint.claude import losses
from agentlint.claude.session.session import session_of
from agentlint.claude.settings.settings import Settings
from agentlint.finding import Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.rules.violations import explain
from agentlint.schemas.validation import Breach

rule = RuleGroup("settings")


@rule("invalid-setting", ERROR, fixable=True)
def invalid_setting(settings: Settings) -> Iterator[Problem]:
    """A value makes Claude Code skip the whole settings file.

    One wrong type or unknown choice, such as `"cleanupPeriodDays": "30"` or a `defaultMode` of `delegate`, costs every
    setting in the file, deny rules and hooks included. Without a terminal, only the debug log says so.
    """
    fatal = [violation for violation in settings.violations if not violation.is_lenient]
    loss = losses.of_file(settings.document) if fatal else ""
    for violation in fatal:
        problem = explain(violation, loss)
        if violation.schema.get("enum") == ["disable"] and not problem.fix:
            is_on = str(violation.node.value).lower() == "true"
            remedy = "write `disable`" if is_on else "remove the key, or write `disable` to turn the feature off"
            problem = problem._replace(help=remedy, fix=edits.set_value(violation.node, "disable") if is_on else None)
        yield problem


@rule("ignored-setting-value", ERROR, fixable=True)
def ignored_setting_value(settings: Settings) -> Iterator[Problem]:
    """A key such as `teammateMode` or `effortLevel` has a value that Claude Code drops.

    The rest of the file stays in force.
    """
    for violation in settings.violations:
        node = violation.node
        if len(node.pointer) == 1 and node.value is None:
            continue  # `null` is written to mean "not set", and that is what it gives.
        if violation.is_lenient and violation.breach is not Breach.UNKNOWN_KEY and not settings.needed_layer(node):
            from agentlint.capabilities.keys import table

            is_harmless = len(node.pointer) == 1 and table("settings").classes.get(node.key) == "harmless"
            yield explain(violation, "it is ignored", safe=is_harmless)


@rule("directory-not-added", ERROR, fixable=True)
def directory_not_added(settings: Settings) -> Iterator[Problem]:
    """An item of `additionalDirectories` has a variable, a glob or a leading `//`.

    It takes plain paths: `~/x`, `../x` or `/x`. Anything else adds no folder.
    """
    for node in settings.root["permissions"]["additionalDirectories"].items:
        if found := re.search(r"^//|^\$\{?\w+\}?|\*", node.text or ""):
            meant = re.sub(r"^\$\{?HOME\b\}?", "~", re.sub(r"^/(?=/)|(/\*\*?){1,2}$", "", str(node.text)))
            fix = None if re.search(r"[$*]|^$", meant) else edits.set_value(node, meant)
            message = f"{code(found[0])} has no special meaning here, so this adds no working directory"
            yield Problem(node.span, message, fix.title if fix else "write a plain path", fix=fix)


@rule("main-agent-misspelled", ERROR, fixable=True)
def main_agent_misspelled(settings: Settings) -> Iterator[Problem]:
    """The `agent` setting is a near miss of one of the project's agents.

    The session starts without that agent's prompt and tool limits, and says nothing.
    """
    node = settings.root["agent"]
    if node.text and (meant := session_of(settings.document.scope).meant_agent(node.text)):
        message = f"no agent is called {code(node.text)}, so the session runs without it, with every tool"
        yield Problem(node.span, message, f"did you mean {code(meant)}?", fix=edits.set_value(node, meant))


@rule("local-settings-committed", WARNING)
def local_settings_committed(settings: Settings) -> Iterator[Problem]:
    """`.claude/settings.local.json` is tracked by git.

    Claude Code writes each "don't ask again" there, so one person's approvals become everyone's.
    """
    if settings.layer == "local" and settings.document.is_committed:
        remedy = "run `git rm --cached` on it, and move what the team shares to `.claude/settings.json`"
        yield Problem(
            settings.document.source.line(1),
            "these personal settings are tracked by git, so everyone gets them",
            remedy,
        )
