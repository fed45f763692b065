"""Follows the one way that a hook takes for a call in which its tests find nothing."""

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.following import Follower
from agentlint.claude.hooks.code.parts import Code, Exit
from agentlint.claude.hooks.code.values import InputPart, Items, Unknown, Value, derived, is_blank, is_exact, truth_of
from agentlint.claude.hooks.code.ways import TooIntricateError, Way

_ALWAYS_THERE = ((), ("cwd",), ("session_id",), ("tool_input",), ("tool_input", "command"), ("tool_input", "file_path"))
_PASSING_ON = ("cat", "jq", "echo", "printf", "sed", "tr", "tee")


def default_endings(code: Code, event: str, tool: str) -> list[Exit]:
    """Several where something other than the call decides. Empty if the code cannot be followed."""
    run = Code(code.text, code.language)
    run.is_followed = code.is_followed
    try:
        _DefaultFollower(run, {("hook_event_name",): event, ("tool_name",): tool}).take(code.steps)
    except (TooIntricateError, RecursionError):
        return []
    return run.endings if run.is_followed else []


class _DefaultFollower(Follower):
    """Whatever is worked out from the call is false, zero or empty. No switch is set, and nothing fails."""

    def __init__(self, code: Code, known: dict[tuple[str, ...], str]) -> None:
        super().__init__(code)
        self._known = known

    def truth(self, value: Value) -> bool | None:
        if isinstance(value, InputPart):
            return value.keys in _ALWAYS_THERE
        if isinstance(value, Items):
            return bool(value.items)
        truth = truth_of(value)
        return False if truth is None and derived([value]) is Unknown.FROM_INPUT else truth

    def rounds(self) -> tuple[Way | None, Way | None]:
        return self.way, None

    def after_error(self, handler: steps.Step, *, was_thrown: bool) -> None:
        if was_thrown:
            self.take(handler)
        else:
            self.way = None

    def setting(self, step: steps.EnvVariable) -> Value:
        value = super().setting(step)
        is_own = self.way and step.name in self.way.variables
        return value if is_own or step.name in ("HOME", "PWD", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT") else ""

    def derive(self, values: list[Value]) -> Value:
        result = super().derive(values)
        return Unknown.FROM_INPUT if any(isinstance(each, Items) and not each.items for each in values) else result

    def member(self, holder: Value, key: Value, place: steps.Member) -> Value:
        value = super().member(holder, key, place)
        return self._known.get(value.keys, value) if isinstance(value, InputPart) else value

    def compare(self, value: Value, others: list[Value], start: int, end: int) -> Value:
        result = super().compare(value, others, start, end)
        if result is not Unknown.FROM_INPUT:
            return result
        if all(derived([each]) is Unknown.FROM_INPUT for each in (value, *others)):
            return True  # A rewrite has changed nothing.
        is_nothing = any(is_blank(other) or (is_exact(other) and other in ("0", -1)) for other in others)
        return is_nothing and not self.truth(value)

    def foreign(self, step: steps.Foreign) -> Value:
        result = super().foreign(step._replace(may_exit=False))
        if self.code.language != "shell":
            return result
        if step.name in ("command", "which", "type", "hash", *_PASSING_ON):
            return 0
        return 1 if result is Unknown.FROM_INPUT else result
