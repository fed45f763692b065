"""Reads what one handler printed, and its status, as Claude Code does."""

import json
from typing import Any, NamedTuple

from agentlint.claude import facts
from agentlint.claude.hooks.answers.effects import effects_of
from agentlint.claude.hooks.answers.fields import FieldFaultKind, field_faults
from agentlint.claude.hooks.answers.objects import HookAnswer, read_object

_IN_BACKGROUND = "`async` sends it to the background, so it decides nothing"


class HookOutput(NamedTuple):
    stdout: str = ""
    stderr: str = ""
    status: int | None = 0
    """Negative after a signal. None if it timed out or could not be started."""
    failure: str = ""
    """Why there is no status."""


def read_answer(
    event: str, output: HookOutput, command: str = "", *, fails_closed: bool = False, is_async: bool = False
) -> HookAnswer:
    """`command` is quoted to the model after exit 2. `fails_closed` stands for `onFailure: block`."""
    if effects_of(event).stdout == "path":
        return _read_path(output)
    # Otherwise a broken hook would never let the model stop.
    fails_closed = fails_closed and effects_of(event).block != "resumes"
    first_line, _, rest = output.stdout.partition("\n")
    if _turns_async(first_line) and not fails_closed:
        return _read_in_background(event, output._replace(stdout=rest))
    if is_async:
        return _read_in_background(event, output)
    if output.status is None:
        answer = HookAnswer(error=output.failure)
    else:
        answer = _with_status(_read_stdout(event, output), event, output, command)
    if answer.error and fails_closed and answer.decision != "deny" and output.status != 2:
        answer = _failing_closed(event, output, command, answer.error)
    return _capped(answer)


def _read_in_background(event: str, output: HookOutput) -> HookAnswer:
    """It decides nothing, and its texts reach the model with a later request."""
    if output.status is None:
        return HookAnswer(error=output.failure)
    answer, data = _read_stdout(event, output), _parsed(_trimmed(output.stdout)) or {}
    texts = [] if answer.error else [answer.specific.get("additionalContext"), data.get("systemMessage")]
    if output.status == 2:
        texts.append(output.stderr.strip())
    context = tuple(text for text in texts if text and isinstance(text, str))
    return _capped(HookAnswer(context=context, error=answer.error, losses=(_IN_BACKGROUND,)))


def _capped(answer: HookAnswer) -> HookAnswer:
    """Of a longer text the model gets a part, and the path of a file with all of it."""
    limits, reason, losses = facts.load("answers")["limits"], answer.reason, list(answer.losses)
    context = tuple(text if len(text) <= limits["context"] else text[: limits["preview"]] for text in answer.context)
    if context != answer.context:
        losses.append(f"of a text over {limits['context']:,} characters, the model gets only the start")
    if len(reason) > limits["reason"]:
        reason = f"{reason[: limits['reason_end']]}\n…\n{reason[-limits['reason_end'] :]}"
        losses.append(f"of a reason over {limits['reason']:,} characters, the model gets only the two ends")
    return answer._replace(reason=reason, context=context, losses=tuple(losses))


def _failing_closed(event: str, output: HookOutput, command: str, error: str) -> HookAnswer:
    """A failure counts as a block, and nothing else of the answer does. The model is shown what went wrong."""
    effects, text = effects_of(event), _trimmed(output.stdout)
    if effects.block == "ignored" and not effects.can_block:
        return HookAnswer(error=error, losses=(f"`onFailure` discards the answer, and cannot block `{event}`",))
    shown = [error]
    is_passed_over = output.status is None or (output.status != 0 and _names_other_event(event, text))
    if not is_passed_over and _read_stdout(event, output).error and _parsed(text):
        shown.append(text)
    if output.status:
        shown.append(output.stderr.strip())
    return HookAnswer("deny", f"[{command}]: " + "\n".join(filter(None, shown)), error=error)


def _names_other_event(event: str, text: str) -> bool:
    faults = field_faults(_parsed(text) or {}, event)
    return bool(faults) and faults[0].kind is FieldFaultKind.OTHER_EVENT


def _read_stdout(event: str, output: HookOutput) -> HookAnswer:
    text = _trimmed(output.stdout)
    if not text:
        return HookAnswer()
    if _turns_async(text) or _turns_async(text.partition("\n")[0]):
        return HookAnswer(losses=(_IN_BACKGROUND,))
    if text.startswith("{") and text.endswith("}"):
        if (data := _parsed(text)) is not None:
            return read_object(event, data)
        if not _is_data(text):
            return HookAnswer(error="stdout looks like one JSON object but is not, so it is discarded")
    if effects_of(event).stdout == "model" and output.status == 0:
        return HookAnswer(context=(text,))
    if any(f'"{key}"' in text for key in facts.load("answers")["fields"]):
        return HookAnswer(losses=("stdout holds other text beside the JSON, so all of it is plain text",))
    if effects_of(event).stdout == "model":
        return HookAnswer(losses=("plain stdout reaches the model only with exit 0",))
    return HookAnswer(losses=(f"plain stdout does not reach the model on `{event}`",))


def _with_status(answer: HookAnswer, event: str, output: HookOutput, command: str) -> HookAnswer:
    stderr, block = output.stderr.strip(), effects_of(event).block
    if output.status == 2 and block == "ignored":
        return answer._replace(losses=(*answer.losses, f"`{event}` ignores exit 2"))
    if output.status == 2 and answer.decision != "deny":
        if _names_other_event(event, _trimmed(output.stdout)):
            stderr = "its output could not be processed"
        reason = f"[{command}]: {stderr or 'No stderr output'}"
        return answer._replace(decision="deny", reason=reason, updated_input=None)
    if stderr:
        cause = "the JSON's reason takes its place" if output.status == 2 else "the status is not 2"
        answer = answer._replace(losses=(*answer.losses, f"stderr does not reach the model: {cause}"))
    if output.status not in (0, 2) and not answer.error:
        return answer._replace(error=f"exit {output.status} counts as a failure, and only exit 2 as a block")
    return answer


def _read_path(output: HookOutput) -> HookAnswer:
    lines = _trimmed(output.stdout).splitlines()
    if output.status == 0 and lines:
        return HookAnswer(specific={"worktreePath": lines[-1].strip()})
    return HookAnswer("deny", error=output.failure or "it must exit with 0, and print the worktree's folder last")


def _trimmed(text: str) -> str:
    return text.strip().removeprefix("\ufeff").strip()


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        data = json.loads(text, parse_constant=int)  # JSON has no `NaN`, and `int` rejects it.
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def _turns_async(text: str) -> bool:
    return (_parsed(text) or {}).get("async") is True


def _is_data(text: str) -> bool:
    """Whether each line is an object of its own, and none of them an answer."""
    objects = [_parsed(line) for line in text.split("\n") if line.strip()]
    return all(data is not None and data.keys().isdisjoint(facts.load("answers")["fields"]) for data in objects)
