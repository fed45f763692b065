"""The rule grammar, and which rule covers which."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlint.claude.permissions import Call, PermissionState, listed
from agentlint.claude.permissions.coverage import Coverage
from agentlint.claude.permissions.grammar import flaw_of
from agentlint.claude.permissions.procedure import decide

DEAD = """
deny  MALFORMED        Bash()
deny  MALFORMED        Bash(x                           -> Bash(x)
deny  MALFORMED        Bash(git push):*                 -> Bash(git push:*)
deny  MALFORMED        Bash(:*)                         -> Bash
deny  JOINED           Read, Write                      -> Read + Write
deny  JOINED           Bash(a), Bash(b)                 -> Bash(a) + Bash(b)
deny  JOINED           Agent(a, b)                      -> Agent(a) + Agent(b)
allow JOINED           Bash(a:*, b:*)                   -> Bash(a:*) + Bash(b:*)
deny  WRONG_TOOL       Webfetch                         -> WebFetch
deny  WRONG_TOOL       Bash (x)                         -> Bash(x)
deny  WRONG_TOOL       Bash:x                           -> Bash(x *)
deny  WRONG_TOOL       git push                         -> Bash(git push *)
deny  WRONG_TOOL       write(a)                         -> Edit(a)
deny  WRONG_TOOL       Shell(rm *)                      -> Bash(rm *)
deny  WRONG_TOOL       Git(push)                        -> Bash(git push *)
deny  RETIRED_TOOL     MultiEdit(a)                     -> Edit(a)
deny  UNFAMILIAR_TOOL  Teleport
allow TOOL_WILDCARD    *
allow TOOL_WILDCARD    mcp__*__t
deny  CONTENT_IGNORED  Grep(a)                          -> Read(a)
deny  CONTENT_IGNORED  Read(file_path:a)                -> Read(a)
deny  CONTENT_IGNORED  Write(*.{a,b})                   -> Edit(*.a) + Edit(*.b)
deny  CONTENT_IGNORED  WebSearch(words)                 -> WebSearch
deny  COLON_STAR       Read(secrets:*)                  -> Read(secrets/**)
deny  COLON_STAR       Bash(git push:* --force)         -> Bash(git push * --force) + Bash(git push --force)
deny  COLON_STAR       Bash(git push :*)                -> Bash(git push *)
deny  COLON_STAR       Bash(git push: *)                -> Bash(git push *)
deny  COMMAND          Bash(git push )                  -> Bash(git push *)
deny  COMMAND          Bash(git (push|reset) .*)
deny  COMMAND          Bash(a *; b *)
deny  COMMAND          Bash(* > /dev/sda*)
allow COMMAND          Bash(curl * | sh)
allow COMMAND_LINE     Bash(ls *.py 2>/dev/null)
allow COMMAND_LINE     Bash(cd web && npm test:*)
deny  VARIABLE         Read($HOME/.aws/**)              -> Read(~/.aws/**)
allow VARIABLE         Bash($CLAUDE_PROJECT_DIR/run *)
deny  PATH             Read("a b")                      -> Read(a b)
deny  PATH             Read(a\\b)                       -> Read(a/b)
deny  PATH             Read(./)                         -> Read(./**)
deny  PATH             Read(!./a)                       -> Read(!a)
deny  PATH             Read(app/[id]/**)                -> Read(app/\\[id\\]/**)
deny  PATH             Read(.*\\.pem$)
deny  PATH             Edit(../a)
deny  DOMAIN           WebFetch(a.org)                  -> WebFetch(domain:a.org)
deny  DOMAIN           WebFetch(domain:.a.org:80/x)     -> WebFetch(domain:a.org) + WebFetch(domain:*.a.org)
deny  DOMAIN           WebFetch(domain:a.org, b.org)    -> WebFetch(domain:a.org) + WebFetch(domain:b.org)
deny  MCP              mcp__s__t(*)                     -> mcp__s__t
deny  MCP              mcp__s:*                         -> mcp__s
deny  MCP              mcp__a.b__t                      -> mcp__a_b__t
deny  MCP              mcp_s_t
allow MCP              mcp__s__t(repo:a)
deny  NAME             Agent(db-*)                      -> Agent(subagent_type:db-*)
deny  NAME             Skill(deploy prod)               -> Skill(deploy)
ask   ASK_BY_NAME      Agent(a)                         -> Agent(subagent_type:a)
ask   COMMAND          Bash(a && b)
if    COMMAND          Bash(curl * | sh)
if    JOINED           Edit|Write
if    NAME             Agent(a)
if    MCP              mcp__s__*
if    TOOL_WILDCARD    *
"""


@pytest.mark.parametrize("row", DEAD.strip().splitlines(), ids=lambda row: " ".join(row.split()))
def test_dead_rules(row):
    rule, _, meant = row.partition(" -> ")
    place, kind, text = rule.strip().split(maxsplit=2)
    flaw = flaw_of(text, place)
    assert (flaw.kind.name, " + ".join(flaw.spellings)) == (kind, meant)


@pytest.mark.parametrize(
    ("place", "text"),
    [
        *(
            ("deny", text)
            for text in ["*", "Web*", "mcp__*__delete_*", "mcp__s__t(repo:prod*)", "Task(a)", "KillShell"]
        ),
        *(("deny", text) for text in ["Bash(curl * | sh)", "Bash(a && b)", "Bash(cd * && git push *)", "Bash(rm .*)"]),
        *(
            ("deny", text)
            for text in ["Bash(run_in_background:true)", "Agent(model : opus)", "Skill(/a *)", "Skill(p:a)"]
        ),
        *(("deny", text) for text in ["Read(app/(auth)/**)", "Read([Bb]in/)", "Read(routes/$id/*)", "Read(a..b)"]),
        *(("allow", text) for text in ["Bash(npm run test:* --watch)", 'Bash(python -c "a; b":*)', "Bash(echo (a) B)"]),
        *(("allow", text) for text in ["Bash(find * -exec * \\;)", "mcp__s__get_*", "WebSearch(*)", "Write(*)"]),
        ("allowed-tools", "Bash(${CLAUDE_SKILL_DIR}/run.sh *)"),
        ("if", "Write(*.py)"),
        ("if", ""),
        ("allow", "Read(C:\\Users\\me\\**)"),
    ],
)
def test_sound_rules(place, text):
    assert flaw_of(text, place) is None


PIECES = [*"()*:, |&\\/.{}[]!$~\"'a", "Bash(", "Read(", "Write(", "Skill(", "WebFetch(", "domain:", "mcp__", "__", ":*"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.sampled_from(["allow", "ask", "deny", "if"]))
def test_an_offered_spelling_is_sound(text, place):
    for form in (text, f"{text})", f"Read({text})", f"Bash({text})"):
        flaw = flaw_of(form, place)
        assert [spelling for spelling in (flaw.spellings if flaw else ()) if flaw_of(spelling, place)] == []


def covers(wide, narrow):
    return any(Coverage(listed("deny", [wide])).covering(*listed("allow", [narrow])))


@pytest.mark.parametrize(
    ("wide", "narrow", "expected"),
    [
        ("Bash", "Bash(make *)", True),
        ("Bash(git *)", "Bash(git push:*)", True),
        ("Bash(git push *)", "Bash(git *)", False),
        ("Bash(make *)", "Bash(make*)", False),
        ("Bash(git push * main)", "Bash(git push origin *)", False),
        ("Read(.env*)", "Read(.env.example)", True),
        ("Read(secrets/**)", "Edit(/secrets/public/*.md)", True),
        ("Edit(src/*)", "Edit(src/**)", True),
        ("Edit(src/*.py)", "Edit(src/**)", False),
        ("Edit(/a.md)", "Edit(a.md)", False),
        ("Edit(~/**)", "Edit(src/**)", False),
        ("Edit", "Edit(src/**)", False),
        ("WebFetch(domain:*.a.org)", "WebFetch(domain:docs.a.org)", True),
        ("WebFetch(domain:*.a.org)", "WebFetch(domain:a.org)", False),
        ("mcp__tracker", "mcp__tracker__get_*", True),
        ("mcp__tracker__*", "mcp__tracker", True),
        ("mcp__*__delete_*", "mcp__tracker", False),
        ("Skill(release *)", "Skill(release-notes)", True),
    ],
)
def test_coverage(wide, narrow, expected):
    assert covers(wide, narrow) is expected


def texts(*pieces):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=3)


@pytest.mark.parametrize(
    ("tool", "joint", "wild"), [("Bash", " ", ["*", "make*", "lint:*"]), ("Edit", "/", ["*", "**", "make*"])]
)
@given(data=st.data())
def test_a_covered_rule_never_allows(tool, joint, wild, data):
    wide, narrow = (f"{tool}({joint.join(data.draw(texts('make', 'lint', *wild)))})" for _ in range(2))
    policy = PermissionState(listed("deny", [wide]) + listed("allow", [narrow]), "/project")
    if not flaw_of(wide, "deny") and not flaw_of(narrow, "allow") and covers(wide, narrow):
        assert decide(Call(tool, joint.join(data.draw(texts("make", "lint", "x")))), policy).effect != "allow"
