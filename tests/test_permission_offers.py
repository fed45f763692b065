"""What `permissions` says of a call that asks."""

import json

import pytest

from support import as_json, run

SETTINGS = ".claude/settings.json"
RULES = {"allow": ["Bash(npm test *)"], "ask": ["Bash(git push *)"], "deny": ["Bash(curl *)"]}


def answer(call, *options):
    return as_json("permissions", call, *options)


@pytest.mark.parametrize(
    ("call", "offer"),
    [
        ("Bash(make build)", ["Bash(make build)"]),
        ("Bash(npm test | c8 report | sort | sponge)", ["Bash(c8 report)", "Bash(sponge)"]),
        ("Bash(timeout 5 make)", ["Bash(make)"]),
        ("Bash(npm test > out.log)", ["Edit(/out.log)"]),
        ("Bash(make $(date))", ["Bash(make $(date))"]),
        ("Bash(make '\\(x\\)')", ["Bash(make '\\\\(x\\\\)')"]),
        ("Write(src/app.py)", ["Edit(/src/app.py)"]),
        ("Read(~/notes.md)", ["Read(~/notes.md)"]),
        ("WebFetch(https://api.example.com/a)", ["WebFetch(domain:api.example.com)"]),
        ("mcp__tracker__close", ["mcp__tracker__close"]),
    ],
)
def test_the_offered_rules_work(project, call, offer):
    project({SETTINGS: {"permissions": RULES}})
    assert answer(call)["would_allow"] == offer
    assert all(json.dumps(rule) in run("permissions", call).stdout for rule in offer)
    project({SETTINGS: {"permissions": RULES | {"allow": RULES["allow"] + offer}}})
    assert answer(call)["decision"] == "allow"


@pytest.mark.parametrize(
    "call",
    [
        "Bash(ls)",
        "Bash(git push)",
        "Bash(make && curl x)",
        "Bash(make &)",
        "Bash(make *.o)",
        "Bash(ls ~)",
        "Bash(ls /etc)",
        "Bash(login --token ghp_" + "a1B2c3D4e5" * 4 + ")",
        "Write(.git/config)",
        "Write(app/[id].tsx)",
        "PowerShell(Get-Date)",
    ],
)
def test_no_offer_that_is_needless_useless_or_wider(project, call):
    project({SETTINGS: {"permissions": RULES}})
    assert answer(call)["would_allow"] == []


def test_an_offer_follows_the_mode(project):
    project({})
    assert answer("Write(a.py)", "--mode", "plan")["would_allow"] == []
    assert answer("Write(a.py)", "--mode", "dontAsk")["would_allow"] == ["Edit(/a.py)"]


def test_every_unmatched_part_is_named(project):
    project({})
    assert answer("Bash(make | sort | sponge)")["reason"] == "no allow rule matches `make` or `sponge`"
