"""Follows a hook's steps, and works out the values that are written out."""

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.control import ControlFollower
from agentlint.claude.hooks.code.parts import Code, Comparison, Field
from agentlint.claude.hooks.code.steps import Function
from agentlint.claude.hooks.code.values import (
    HOLE,
    RAW_INPUT,
    InputPart,
    Items,
    JsonText,
    OneOf,
    Record,
    Special,
    Unknown,
    Value,
    derived,
    is_exact,
    joined,
    one_of,
    options_of,
)
from agentlint.claude.hooks.code.ways import TooIntricateError

# Methods that leave a text much as it is.
_KEEPING = ("strip", "rstrip", "lstrip", "trim", "trimEnd", "toString", "decode", "encode")
_ADDING = ("append", "push", "add", "extend", "unshift")
_DEBUGGING = ("DEBUG", "VERBOSE", "TEST", "TRACE", "DRY")


def follow(code: Code) -> None:
    """Fills in the prints, endings, fields and comparisons of code whose steps have been read."""
    try:
        Follower(code).take(code.steps)
    except (TooIntricateError, RecursionError):
        code.is_partial = code.is_too_intricate = True
        code.is_followed = False
    if not code.is_followed:
        for printed in code.prints:
            printed.statuses.add(None)


class Follower(ControlFollower):
    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self._stdin: Value = RAW_INPUT
        self._is_fed = False
        self.followers |= {
            steps.Name: self._name,
            steps.EnvVariable: self.setting,
            steps.Joined: lambda step: joined([self.take(part) for part in step.parts]),
            steps.Derived: lambda step: self.derive([self.take(part) for part in step.parts]),
            steps.NewObject: self._new_object,
            steps.NewList: lambda step: Items([self.take(item) for item in step.items]),
            steps.Member: lambda step: self.member(self.take(step.holder), self.take(step.key), step),
            steps.FunctionCall: self._call,
            steps.Assign: self._assign,
            steps.Not: self._not,
            steps.And: self._and_or,
            steps.Or: self._and_or,
            steps.Equals: self._equals,
            steps.Write: self._write,
            steps.ToJson: lambda step: JsonText(self.take(step.value)),
            steps.FromJson: self._from_json,
            steps.Stdin: lambda _: self._stdin,
            steps.Embedded: self._embedded,
            steps.ReadInput: self._read_input,
            steps.Foreign: self.foreign,
        }

    def _name(self, step: steps.Name) -> Value:
        return self.way.variables.get(step.name, Unknown.ANY) if self.way else Unknown.ANY

    def setting(self, step: steps.EnvVariable) -> Value:
        if self.way and step.name in self.way.variables and self.code.language == "shell":
            return self.way.variables[step.name]
        return Unknown.FROM_MODE if any(word in step.name.upper() for word in _DEBUGGING) else Unknown.ANY

    def derive(self, values: list[Value]) -> Value:
        """Code that is not followed may call the functions among its values, and change the objects."""
        for value in values:
            if isinstance(value, Function):
                self._maybe_call(value, derived(values))
            elif isinstance(value, Items):
                value.is_fixed = False
        return derived(values)

    def _maybe_call(self, function: Function, argument: Value) -> None:
        self.take(steps.Loop(steps.FunctionCall(function, [], {"*": argument})))

    def _new_object(self, step: steps.NewObject) -> Record:
        record = Record()
        for key, held in step.entries:
            if key is None:
                record.put_all(self.take(held), ())
            else:
                record.put(self.take(key), self.take(held), ())
        return record

    def member(self, holder: Value, key: Value, place: steps.Member) -> Value:
        if type(key) is int and (picked := _item(holder, key)):
            return one_of(picked)
        if not (isinstance(key, str) and is_exact(key)):
            # A table of functions is a way to call any of them.
            held = [holder.get(name, self.arms) for name in holder.names()] if isinstance(holder, Record) else []
            return self.derive([holder, key, *(each for each in held if isinstance(each, Function))])
        if isinstance(holder, InputPart) and holder.is_parsed:
            keys = (*holder.keys, key)
            if len(keys) < 3 and place.end:
                self.code.fields.append(Field(".".join(keys), place.start, place.end))
            return InputPart(keys)
        if isinstance(holder, Record):
            return holder.get(key, self.arms)
        if holder is Special.OWN_OBJECT:
            return self._name(steps.Name(f".{key}"))
        return self.derive([holder])

    def _assign(self, step: steps.Assign) -> Value:
        value, target = self.take(step.value), step.target
        if isinstance(target, steps.Name):
            name = target.name
        else:
            holder, key = self.take(target.holder), self.take(target.key)
            name = f".{key}" if holder is Special.OWN_OBJECT else ""
            for record in options_of(holder):
                if isinstance(record, Record):
                    record.put(key, value, self.arms)
        if self.way and name:
            self.way.variables[name] = value
        return value

    def _call(self, step: steps.FunctionCall) -> Value:
        holder, name = None, ""
        if isinstance(step.callee, steps.Member):
            holder, name = self.take(step.callee.holder), step.callee.key
            is_own = holder is Special.OWN_OBJECT or isinstance(holder, Record)
            callee = self.member(holder, self.take(name), step.callee) if is_own else Unknown.ANY
        else:
            callee = self.take(step.callee)
        arguments, keywords = self.arguments(step)
        if function := next((each for each in options_of(callee) if isinstance(each, Function)), None):
            return self.call(function, arguments, keywords)
        if holder is Special.OWN_OBJECT:
            return self.foreign(steps.Foreign("", arguments, may_exit=True))
        if isinstance(name, str) and (value := self._method(holder, name, arguments, step)) is not None:
            return value
        for value in (holder, *arguments[:1]):
            if isinstance(value, Record) and name in ("assign", "setdefault", "update", "clear", "defineProperty"):
                value.is_open = True
        return self.derive([holder, callee, *arguments, *keywords.values()])

    def _method(self, holder: Value, name: str, arguments: list[Value], step: steps.FunctionCall) -> Value:
        """The value of a library's method that is understood. None for any other."""
        first = arguments[0] if arguments else None
        if name in _KEEPING and isinstance(holder, str | InputPart | JsonText):
            return holder.strip() if isinstance(holder, str) and name in ("strip", "trim") else holder
        if name == "get" and arguments:
            return self.member(holder, first, steps.Member(None, None, step.start, step.end))
        if name in ("startswith", "startsWith") and isinstance(first, str | Items):
            starts = first.items if isinstance(first, Items) else [first]
            return self.compare(holder, [joined([each, HOLE]) for each in starts], step.start, step.end)
        if name in ("includes", "has") and isinstance(holder, Items) and holder.is_fixed and holder.items:
            return self.compare(first, holder.items, step.start, step.end)
        if name in ("join", "concat") and (lists := [each for each in (holder, first) if isinstance(each, Items)]):
            items = lists[0].items[:50]
            if items and all(each == RAW_INPUT for each in items):
                return RAW_INPUT
            return joined([part for item in items for part in (item, HOLE)]) if items and name == "join" else None
        if name == "format" and isinstance(holder, str):
            return holder + HOLE
        return self._changing_method(holder, name, arguments, step)

    def _changing_method(self, holder: Value, name: str, arguments: list[Value], step: steps.FunctionCall) -> Value:
        """As `_method`, for one that changes the list or the object on which it is called."""
        first = arguments[0] if arguments else None
        if name in _ADDING and isinstance(holder, Items):
            holder.items += arguments
            holder.is_fixed = False
        elif name == "update" and isinstance(holder, Record) and not step.keywords:
            holder.put_all(first, self.arms)
        elif name == "pop" and isinstance(holder, Record):
            holder.remove(first)
        else:
            return None
        return Unknown.ANY

    def _not(self, step: steps.Not) -> Value:
        value = self.take(step.test)
        truth = self.truth(value)
        return derived([value]) if truth is None else not truth

    def _and_or(self, step: steps.And | steps.Or) -> Value:
        left = self.take(step.left)
        holds, fails = self.split_on(left)
        if isinstance(step, steps.And):
            return self.either((holds, step.right), (fails, left if is_exact(left) else derived([left])))
        return self.either((holds, left), (fails, step.right))

    def _equals(self, step: steps.Equals) -> Value:
        left, right = self.take(step.left), self.take(step.right)
        if not isinstance(right, Items):
            return self.compare(left, [right], step.start, step.end)
        if right.is_fixed and right.items:
            return self.compare(left, right.items, step.start, step.end)
        return self.derive([left, right])

    def compare(self, value: Value, others: list[Value], start: int, end: int) -> Value:
        """Whether a value equals any of the others."""
        for other in others if isinstance(value, InputPart) and end else ():
            if isinstance(other, str) and (text := other.removesuffix(HOLE)) and is_exact(text):
                self.code.comparisons.append(Comparison(".".join(value.keys), text, start, end))
        if all(is_exact(each) or each is Special.UNDEFINED for each in (value, *others)):
            return any(_as_compared(value) == _as_compared(other) for other in others)
        return derived([value, *others])

    def _write(self, step: steps.Write) -> int:
        value, stream = self.take(step.value), self.take(step.stream)
        if stream in (Special.STDOUT, Special.STDERR):
            self.write(step, value, stream)
        elif isinstance(stream, OneOf):
            self.code.is_followed = False
        return 0

    def _from_json(self, step: steps.FromJson) -> Value:
        text = self.take(step.text)
        return InputPart() if text == RAW_INPUT else derived([text])

    def _read_input(self, step: steps.ReadInput) -> Value:
        is_spent = self._stdin is Special.SPENT_INPUT
        if self.way and not self._is_fed:
            is_spent, self.way.has_read_input = self.way.has_read_input, True
        if is_spent and not (self.on_error or step.may_find_nothing):
            self.code.second_read = self.code.second_read or (step.start, step.end)
        return self._stdin

    def _embedded(self, step: steps.Embedded) -> Value:
        if step.stdin is not None:
            self._stdin, self._is_fed = self.take(step.stdin), True
        status = self.take(steps.Subshell(steps.FunctionCall(step.program, [])))
        self._stdin, self._is_fed = RAW_INPUT, False
        return status

    def foreign(self, step: steps.Foreign) -> Value:
        values = [self.take(each) for each in step.arguments]
        result = self.derive(values)
        self.code.programs.add(step.name)
        for value in values:
            if isinstance(value, Record):
                value.is_open = True
        if step.may_print:
            self.write_unseen(result)
        if step.may_exit and self.way:
            self.note(self.ending(Unknown.ANY))
        return result


def _item(holder: Value, index: int) -> list[Value]:
    """The item at an index, if the holder can only be a fixed list that has one."""
    lists = options_of(holder)
    if not all(isinstance(each, Items) and each.is_fixed and 0 <= index < len(each.items) for each in lists):
        return []
    # The items of one list go together, which a choice for each would forget.
    items = [each.items[index] for each in lists]
    return items if len(items) == 1 or all(isinstance(item, str) for item in items) else [derived(items)]


def _as_compared(value: Value) -> str:
    """The shell has only texts, and `null` equals `undefined` where that matters."""
    return str(None if value is Special.UNDEFINED else value)
