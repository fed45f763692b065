"""Reading one hook's answer as Claude Code does."""

import json

import pytest

from agentlint import schemas
from agentlint.claude import facts
from agentlint.claude.hooks.answers import UNKNOWN, FieldFaultKind, HookOutput, effects_of, field_faults, read_answer


def specific(event="PreToolUse", **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def read(printed, status=0, event="PreToolUse", stderr="", **options):
    stdout = printed if isinstance(printed, str) else json.dumps(printed)
    return read_answer(event, HookOutput(stdout, stderr, status), "guard.sh", **options)


DENY = specific(permissionDecision="deny", permissionDecisionReason="No.")


def test_every_row_is_an_event():
    assert facts.load("answers")["events"].keys() <= schemas.load("hooks")["properties"].keys()
    assert [event for event in facts.load("answers")["events"] if effects_of(event).block == "feedback"] == [
        "PostToolUse",
        "PostToolUseFailure",
    ]


@pytest.mark.parametrize(
    ("printed", "status", "decision"),
    [
        (DENY, 0, "deny"),
        (DENY, 1, "deny"),
        (f"\ufeff{json.dumps(DENY)}\r\n", 0, "deny"),
        (DENY | {"extra": None}, 0, "deny"),
        (DENY | {"systemMessage": None}, 0, None),
        (DENY | {"decision": "deny"}, 0, None),
        (DENY | {"async": True}, 0, None),
        (f"Checking\n{json.dumps(DENY)}", 0, None),
        ({"permissionDecision": "deny"}, 0, None),
        ({"hookSpecificOutput": {"permissionDecision": "deny"}}, 0, None),
        ({"decision": "approve"}, 0, "allow"),
        (specific(permissionDecision="allow") | {"decision": "block"}, 0, "deny"),
        (specific("PostToolUse") | {"decision": "block"}, 0, "deny"),
        (specific("SessionEnd") | {"decision": "block"}, 0, None),
        (specific(permissionDecision="allow"), 2, "deny"),
        ("", 1, None),
    ],
)
def test_the_decision(printed, status, decision):
    assert read(printed, status).decision == decision


def test_the_reason_after_exit_2():
    assert read("", 2, stderr="Stop.\n").reason == "[guard.sh]: Stop."
    assert read(DENY, 2, stderr="Stop.\n").reason == "No."


@pytest.mark.parametrize(
    ("printed", "status", "decision"),
    [("fine", 0, None), ("{oops}", 0, "deny"), ({"decision": "approve"}, 1, "deny"), (specific("Stop"), 0, "deny")],
)
def test_failing_closed(printed, status, decision):
    assert read(printed, status, fails_closed=True).decision == decision


@pytest.mark.parametrize(
    ("printed", "is_told"),
    [
        ("text", True),
        ("{text", True),
        ("{text}", False),
        ('{"a": 1}\n{"b": 2}', True),
        ('{"a": 1} {"b": 2}', False),
        ('{"continue": true}\n{"b": 2}', False),
        ('{"a": NaN}', False),
    ],
)
def test_what_is_plain_text(printed, is_told):
    assert bool(read(printed, event="SessionStart").context) == is_told


def test_a_permission_request_takes_only_its_own_decision():
    def answer(**decision):
        return read(specific("PermissionRequest", decision=decision), event="PermissionRequest").decision

    assert answer(behavior="allow") == "allow"
    assert answer(behavior="ask") is None
    assert answer(behavior="allow", updatedPermissions=[{"type": "setMode", "mode": "plan"}]) is None
    assert read({"decision": "block"}, 2, "PermissionRequest").decision is None


def test_faults_name_the_key_and_pass_unknown_values():
    data = specific(permissionDecision=UNKNOWN, updatedInput="ls") | {"additionalContext": "x"}
    assert [(fault.kind, fault.path[-1]) for fault in field_faults(data, "PreToolUse")] == [
        (FieldFaultKind.BAD_VALUE, "updatedInput"),
        (FieldFaultKind.UNREAD, "additionalContext"),
    ]
