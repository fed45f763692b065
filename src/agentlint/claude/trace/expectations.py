"""A team's `[[test]]` entries: reading them, and whether a trace meets one."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Literal, NamedTuple

from agentlint import UserError, paths, schemas
from agentlint.claude import kinds
from agentlint.claude.capabilities.plugins import local_plugin
from agentlint.claude.hooks import hook_blocks
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.permissions import EFFECTS
from agentlint.claude.permissions.arguments import read_call
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.session.session import Session
from agentlint.claude.session.start import start_session
from agentlint.claude.settings.merged import MergedSettings
from agentlint.claude.trace.follow import Course, Occasion, Trace
from agentlint.claude.trace.roster import Roster
from agentlint.claude.trace.verdict import answer_of
from agentlint.config.setting import Setting
from agentlint.finding import code
from agentlint.project.workspace import Workspace
from agentlint.syntax.node import Cause

_KEYS = ("name", "call", "event", "input", "agent", "skill", "mode", "plugin", "expect", "tells")
_UNREAD = (Cause.UNREADABLE, Cause.DANGLING_LINK, Cause.LIMIT, Cause.LINK_LEAVES)

Status = Literal["passed", "failed", "undecided"]


class Expectation(NamedTuple):
    table: Setting
    name: str
    course: Course
    decision: str
    """Empty if any will do."""
    tells: Sequence[str]


class ExpectationResult(NamedTuple):
    expectation: Expectation
    status: Status
    message: str
    trace: Trace


def read_expectations(tables: Iterable[Setting], workspace: Workspace, folder: str) -> list[Expectation]:
    """Paths count from `folder`. The first mistake raises UserError with its line, so that nothing has run yet."""

    @cache
    def session_with(plugins: tuple[str, ...]) -> Session:
        return _repository_session(workspace, folder, plugins)

    return [_expectation(table, folder, session_with) for table in tables]


def _repository_session(workspace: Workspace, folder: str, plugins: Sequence[str]) -> Session:
    """One person's `settings.local.json` would let a test pass for that person alone."""
    session = start_session(workspace, folder, plugin_folders=plugins, with_user=False)
    shared = [file for file in session.settings.files if file.layer != "local" or file.document.is_committed]
    session.settings = MergedSettings(shared)
    return session


def _expectation(table: Setting, folder: str, session_with: Callable[[tuple[str, ...]], Session]) -> Expectation:
    table.entries(_KEYS)
    call, event, mode, expect = (table.get(key) for key in ("call", "event", "mode", "expect"))
    tells, plugins = _texts(table.get("tells")), _texts(table.get("plugin"))
    if not (call.text() or event.text()):
        raise table.error('a test needs a `call`, such as "Bash(git push)", or an `event`')
    if expect.value is None and not tells:
        raise table.error("a test needs `expect` or `tells`, or it would check nothing")
    written, given = call.text(), _input(table.get("input"))
    with _placed_at(call):
        parsed = read_call(written, folder) if written else None
    with _placed_at(table.get("plugin")):
        session = session_with(tuple(paths.join(folder, plugin) for plugin in plugins))
    if parsed and (slip := session.meant_prefix(parsed.tool)):  # Any list of tools would deny it.
        raise call.error(f"there is no server {code(slip[0])}; did you mean {code(slip[1])}?")
    modes = schemas.load("settings")["properties"]["permissions"]["properties"]["defaultMode"]["enum"]
    occasion = Occasion(
        event.text() or "PreToolUse",
        parsed,
        given,
        None if mode.value is None else mode.choice(modes, "permission mode"),
        table.get("agent").text() or None,
        table.get("skill").text() or None,
    )
    decision = "" if expect.value is None else expect.choice(EFFECTS[::-1], "decision")
    course = Course(session, occasion, lambda key: _placed_at(table.get(key)))
    described = [event.text(), written, *(f"{key} {text}" for key, text in _circumstances(occasion) if text)]
    name = table.get("name").text() or " ".join(filter(None, described))
    return Expectation(table, name, course, decision, tells)


def _circumstances(occasion: Occasion) -> list[tuple[str, str | None]]:
    given = json.dumps(occasion.input, ensure_ascii=False) if occasion.input else None
    return [("with", given), ("as", occasion.agent), ("after", occasion.skill), ("in", occasion.mode)]


def _texts(setting: Setting) -> list[str]:
    """One string, or a list of them."""
    if setting.value is None:
        return []
    texts = [item.text() for item in (setting.strings() if isinstance(setting.value, list) else [setting])]
    if not all(text.strip() for text in texts):
        raise setting.error(f"{code(setting.key)} must not be blank")
    return texts


def _input(setting: Setting) -> dict[str, object]:
    given = {entry.key: entry.value for entry in setting.entries()}
    try:
        json.dumps(given, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise setting.error("`input` may hold only what JSON can: put a date in quotes") from error
    return given


@contextmanager
def _placed_at(setting: Setting) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise setting.error(str(error)) from error


def check(expectation: Expectation) -> ExpectationResult:
    """Runs the hooks. Only what is certain passes."""
    trace = expectation.course.follow(runs=True)
    record, (decision, reason) = trace.record, trace.conclusion
    doubts = [*(race.text for race in record.races if race.decides), *record.doubts, *_unseen(expectation)]
    if decision == "unknown":
        doubts.insert(0, reason)
    if doubts:
        return ExpectationResult(expectation, "undecided", doubts[0], trace)
    if expectation.decision and decision != expectation.decision:
        return ExpectationResult(expectation, "failed", f"expected `{expectation.decision}`, got `{decision}`", trace)
    for text in expectation.tells:
        racing = (race for race in record.races if not _is_told_anyway(text, trace))
        if race := next(racing, None):
            return ExpectationResult(expectation, "undecided", race.text, trace)
        if not any(text in told for told in record.told):
            return ExpectationResult(expectation, "failed", f"the model is not told {code(text)}", trace)
    return ExpectationResult(expectation, "passed", "", trace)


def _unseen(expectation: Expectation) -> Iterator[str]:
    """What Claude Code may load from the repository, and the test has not read."""
    session = expectation.course.caller.session
    read = (kinds.HOOKS, kinds.PLUGIN)
    documents = [file.document for file in session.settings.files]
    documents += (document for scope in session.scopes for document in scope.of(*read))
    for document in documents:
        if document.fault and document.fault.cause in _UNREAD:
            yield f"{code(document.name)} was not read: {document.fault.text}"
    if expectation.decision in ("allow", "ask"):  # No hook takes a denial back.
        switches = (each for plugins in session.settings.values("enabledPlugins") for each in plugins.entries)
        for id in (each.key for each in switches if session.settings.is_on("enabledPlugins", each.key)):
            plugin = local_plugin(id, session.project)
            if plugin and plugin not in session.scopes and any(map(hook_blocks, plugin.of(*read))):
                yield f"the settings enable {code(id)}, which has hooks; name its folder in `plugin`"


def _is_told_anyway(text: str, trace: Trace) -> bool:
    """Whether it is in the context, or in the reason of whichever handler wins the race."""
    answers = [answer_of(step) for step in trace.record.steps]
    is_context = any(text in context for answer in answers for context in answer.context)
    return is_context or all(text in answer.reason for answer in answers if answer.decision == "deny")


def untested_guards(results: Sequence[ExpectationResult]) -> list[Handler]:
    """The handlers that are written to block, and that blocked or asked in no test."""
    from agentlint.claude.hooks.liveness import is_guard

    def key(handler: Handler) -> object:
        return handler.owner.document.path, handler.node.pointer

    steps = (step for result in results for step in result.trace.record.steps)
    tested = {key(step.handler) for step in steps if answer_of(step).decision in ("deny", "ask")}
    sessions = dict.fromkeys(result.expectation.course.caller.session for result in results)
    rosters = (Roster(Caller(session), lists_all=True) for session in sessions)
    left = {key(handler): handler for roster in rosters for handler in roster.handlers if key(handler) not in tested}
    return [handler for handler in left.values() if is_guard(handler)]
