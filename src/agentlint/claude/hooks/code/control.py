"""Follows the steps that decide where the code goes next: tests, loops, calls, errors and exits."""

from collections.abc import Callable
from typing import Any, NamedTuple

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.parts import Code
from agentlint.claude.hooks.code.steps import Function, Step
from agentlint.claude.hooks.code.values import Special, Unknown, Value, derived, one_of, options_of, truth_of, words_of
from agentlint.claude.hooks.code.ways import Recorder, Way, meet

_LONG_FUNCTION = 100


class _Departure(NamedTuple):
    """A way that leaves a function, a loop or a subshell early, with its value and the place of that."""

    way: Way
    value: Value = None
    start: int = 0
    end: int = 0
    on_error: bool = False


class ControlFollower(Recorder):
    """Each method takes a step on the current way and gives its value. `followers` has one for each kind of step."""

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.followers: dict[type, Callable[[Any], Value]] = {
            list: self._sequence,
            steps.If: self._if,
            steps.Loop: self._loop,
            steps.Break: lambda _: self._depart(self._breaks, None),
            steps.Return: lambda step: self._depart(self._returns, self.take(step.value), step.start, step.end),
            steps.Try: self._try,
            steps.Throw: self._throw,
            steps.Quit: self._quit,
            steps.Redirected: self._redirected,
            steps.Subshell: self._subshell,
        }
        self.in_loop = False
        self._running: list[Function] = []
        self._barren: dict[Function, Value] = {}
        self._tested: list[Value] = []
        self._returns: list[_Departure] = []
        self._breaks: list[_Departure] = []
        self._throws: list[_Departure] | None = None
        self._quits: list[_Departure] | None = None

    def take(self, step: Step) -> Value:
        follow = self.followers.get(type(step))
        if not follow:
            return step
        self.spend(1)
        return follow(step) if self.way else Unknown.ANY

    def truth(self, value: Value) -> bool | None:
        """In a loop, a value may hold only for the first round."""
        return None if self.in_loop else truth_of(value)

    def _sequence(self, sequence: list[Step]) -> Value:
        value = None
        for step in sequence:
            value = self.take(step)
        return value

    def split(self, test: Step) -> tuple[Way | None, Way | None]:
        """The ways on which a test holds, and on which it fails."""
        if isinstance(test, steps.Not):
            return self.split(test.test)[::-1]
        if isinstance(test, steps.And):
            self.way, fails = self.split(test.left)
            holds, fails_later = self.split(test.right)
            return holds, meet([fails, fails_later])
        if isinstance(test, steps.Or):
            holds, self.way = self.split(test.left)
            holds_later, fails = self.split(test.right)
            return meet([holds, holds_later]), fails
        return self.split_on(self.take(test))

    def split_on(self, value: Value) -> tuple[Way | None, Way | None]:
        self._tested.append(value)
        truth = self.truth(value)
        if truth is None and self.way:
            self.spend((len(self.way.variables) + len(self.way.possible) + len(self.way.arms)) // 100)
            return self.fork(), self.fork()
        return (self.way, None) if truth else (None, self.way)

    def either(self, *sides: tuple[Way | None, Step]) -> Value:
        """Takes each step on its own way, and lets the ways meet."""
        ends, values = [], []
        for self.way, step in sides:
            value = self.take(step)
            if self.way:
                ends.append(self.way)
                values.append(value)
        self.way = meet(ends)
        return one_of(values) if values else Unknown.ANY

    def _if(self, step: steps.If) -> Value:
        self._tested, was_in_other_mode = [], self.in_other_mode
        holds, fails = self.split(step.test)
        self.in_other_mode = was_in_other_mode or Unknown.FROM_MODE in self._tested
        value = self.either((holds, step.then), (fails, step.otherwise))
        self.in_other_mode = was_in_other_mode
        return value

    def _depart(self, departures: list[_Departure], value: Value, start: int = 0, end: int = 0) -> None:
        if self.way:
            departures.append(_Departure(self.way, value, start, end, self.on_error))
        self.way = None

    def rounds(self) -> tuple[Way | None, Way | None]:
        """The ways into a loop's body, and past it."""
        return self.fork(), self.fork()

    def _loop(self, step: steps.Loop) -> Value:
        outer = self._breaks, self.in_loop
        self._breaks, self.in_loop = [], self.in_loop or not step.runs_once
        self.way, past = (self.way, None) if step.runs_once else self.rounds()
        self.take(step.body)
        self.way = meet([past, self.way, *(each.way for each in self._breaks)])
        self._breaks, self.in_loop = outer
        return Unknown.ANY

    def _try(self, step: steps.Try) -> Value:
        outer = self._throws, self._quits, self.on_error
        failing = [self.fork() for _ in step.handlers]
        thrown: list[_Departure] = []
        if step.handlers:
            self._throws = thrown
        if step.catches_exit:
            self._quits = thrown
        value = self.take(step.body)
        self._throws, self._quits, _ = outer
        passed = self.way
        self.on_error = True
        ends = []
        for way, handler in zip(failing, step.handlers, strict=True):
            # The error may have come after any of the body's assignments.
            if way and passed:
                way.allow_values_of(passed)
            self.way = meet([way, *(each.way.copy() for each in thrown)])
            self.after_error(handler, was_thrown=bool(thrown))
            ends.append(self.way)
        self.on_error = outer[2]
        self.way = meet([passed, *ends])
        self.take(step.final)
        return value

    def after_error(self, handler: Step, *, was_thrown: bool) -> None:
        self.take(handler)

    def _throw(self, step: steps.Throw) -> None:
        message = words_of(self.take(step.message))
        if self._throws is not None:
            self._depart(self._throws, None)
        elif self.way:
            self.note(self.ending(1, step.start, step.end, message)._replace(is_thrown=True))
            self.way = None

    def _quit(self, step: steps.Quit) -> None:
        """With `exit(main())`, each `return` is an exit of its own."""
        callee = self.take(step.status.callee) if isinstance(step.status, steps.FunctionCall) else None
        if isinstance(callee, Function):
            departures = self.enter(callee, *self.arguments(step.status))
        else:
            departures, value = [], self.take(step.status)
            self._depart(departures, value)
        was_on_error = self.on_error
        for each in departures:
            self.way, self.on_error = each.way, each.on_error
            is_returned = each.end and type(each.value) is int
            self._end(each.value, *((each.start, each.end) if is_returned else (step.start, step.end)))
        self.way, self.on_error = None, was_on_error

    def _end(self, status: Value, start: int, end: int) -> None:
        message = ""
        if self.code.language == "python" and isinstance(status, str):
            status, message = 1, words_of(status)
        ending = self.ending(status, start, end, message)
        if self._quits is None:
            self.note(ending)
        else:
            self.code.swallowed_exits.append(ending)
            self._depart(self._quits, status)

    def arguments(self, call: steps.FunctionCall) -> tuple[list[Value], dict[str, Value]]:
        return [self.take(each) for each in call.arguments], {
            key: self.take(each) for key, each in call.keywords.items()
        }

    def enter(self, function: Function, arguments: list[Value], keywords: dict[str, Value]) -> list[_Departure]:
        """Each way out of a call. The key `*` among the keywords stands for arguments that are not written out."""
        if not self.way or function in self._running:
            return [_Departure(self.way, Unknown.ANY, on_error=self.on_error)] if self.way else []
        variables = self.way.variables
        hidden = {name: variables.pop(name) for name in function.own_names if name in variables}
        for index, (name, default) in enumerate(function.parameters):
            is_given = index < len(arguments) or name in keywords or "*" in keywords
            given = arguments[index] if index < len(arguments) else keywords.get(name, keywords.get("*"))
            variables[name] = given if is_given else self.take(default)
        outer = self._returns, self.in_loop
        self._returns, self.in_loop = [], False
        self._running.append(function)
        self.take(function.body)
        self._depart(self._returns, Special.UNDEFINED if self.code.language == "javascript" else None)
        self._running.pop()
        departures = self._returns
        self._returns, self.in_loop = outer
        for each in departures:
            for name in function.own_names:
                each.way.variables.pop(name, None)
            each.way.variables.update(hidden)
        return departures

    def call(self, function: Function, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """A long function in which nothing was found is followed only once."""
        if function in self._barren:
            return derived([self._barren[function], *arguments])
        steps_left, found = self.steps_left, self._found()
        departures = self.enter(function, arguments, keywords)
        self.way = meet(each.way for each in departures)
        value = one_of([each.value for each in departures]) if departures else Unknown.ANY
        if steps_left - self.steps_left > _LONG_FUNCTION and found == self._found():
            self._barren[function] = derived(options_of(value))
        return value

    def _found(self) -> int:
        code = self.code
        return len(code.prints) + len(code.endings) + len(code.swallowed_exits) + len(code.fields)

    def _redirected(self, step: steps.Redirected) -> Value:
        outer = self.streams
        self.streams = outer.copy()
        for descriptor, source in step.changes:
            self.streams[descriptor] = self.streams.get(source) if source else None
        if step.body is None:
            return 0
        value = self.take(step.body)
        self.streams = outer
        return value

    def _subshell(self, step: steps.Subshell) -> Value:
        outer = self.streams, self._quits, self._returns, self._breaks
        captured: list[Value] = []
        departures: list[_Departure] = []
        if step.is_captured:
            self.streams = {**self.streams, 1: captured}
        self._quits = self._returns = self._breaks = departures
        status = self.take(step.body)
        self._depart(departures, status)
        self.streams, self._quits, self._returns, self._breaks = outer
        self.way = meet(each.way for each in departures)
        if not step.is_captured:
            return one_of([each.value for each in departures]) if departures else Unknown.ANY
        if len(captured) == 1 and step.is_plain:
            return captured[0].rstrip("\n") if isinstance(captured[0], str) else captured[0]
        return derived(captured)
