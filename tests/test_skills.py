"""Skills and commands: their headers, their names, their bodies, and the agents that they meet."""

import json

import pytest

from agentlint import schemas
from agentlint.claude.skills.skill import skills
from agentlint.hosts import HOSTS
from agentlint.project.files import DiskFiles
from agentlint.project.workspace import Workspace
from support import agent, findings, posix_only, run, write

SKILL = ".claude/skills/draft/SKILL.md"
COMMAND = ".claude/commands/draft.md"
FINDER = ".claude/agents/finder.md"
OPTIONS = {
    "team": {"type": "string", "title": "Team", "description": "Whose notes."},
    "token": {"type": "string", "title": "Token", "description": "For the tracker.", "sensitive": True},
}
KIT = {".claude-plugin/plugin.json": {"name": "kit", "description": "Helps with releases.", "userConfig": OPTIONS}}
SCRIPT = {".claude/skills/draft/scripts/log.py": "print()\n"}
BASH = "allowed-tools: Bash"


def text(*lines, body="Draft the notes."):
    return "\n".join(["---", "description: Drafts notes. Use before a release.", *lines, "---", body, ""])


def skill(*lines, **body):
    return {SKILL: text(*lines, **body)}


def command(*lines, **body):
    return {COMMAND: text(*lines, **body)}


def plugin_skill(*lines, **body):
    return KIT | {"skills/draft/SKILL.md": text(*lines, **body)}


def preloading(name, *lines):
    return skill(*lines) | {FINDER: agent(f"skills: [{json.dumps(name)}]")}


def rules(root, files):
    return [finding["rule"] for finding in findings(write(root, files))]


HEADERS = {
    "misspelled-skill-key": [
        *("disableModelInvocation: true", "disable-model-invokation: true", "hide-from-slash-command-tool: true"),
        *("user-invokable: false", "user_invocable: false", "userInvocable: false", "disallowed_tools: Write"),
        *("allowed_tools: Bash", "allowedTools: [Bash]", "allowed-tool: Bash", "Context: fork\nagent: Explore"),
        "metadata:\n  disable-model-invocation: true",
    ],
    "skill-option-lost": ["whenToUse: Often.", "permissionMode: plan", "tools: Read, Bash"],
    "skill-key-ignored": [
        *("argument_hint: tag", "user_invocable: true", "tools: Read", "allowed_tools: Read, Grep"),
        *("background: true", "shell: zsh"),
    ],
    "invalid-skill-option": [
        *("disable-model-invocation: y", "disable-model-invocation: always", "user-invocable:", "user-invocable: y"),
        *("context: forked", "context: true", "context: main\nagent: Explore", "effort: extreme", "model: [haiku]"),
        *("allowed-tools:\n  Bash: true", "allowed-tools:\n  - Bash: git *"),
    ],
    "nobody-can-invoke": ["disable-model-invocation: yes\nuser-invocable: no"],
    "description-cut": ["when_to_use: " + "often " * 260],
    "agent-without-fork": ["agent: Plan", "context: inline\nagent: Plan"],
    "unknown-fork-agent": [f"context: fork\nagent: {name}" for name in ("plan", "general_purpose", '"@Explore"')],
    "skill-rule-approves-nothing": [
        f"allowed-tools: {rule}"
        for rule in (
            *("bash", '"*"', "all", "Read|Bash", "Bash(git add *", "'[Read, Bash]'", "Write(notes.md)", "mcp__*"),
            *("|\n  Read\n  Bash(mkdir *)", "Bash(${CLAUDE_PLUGIN_ROOT}/run.sh *)", "Bash($CLAUDE_SKILL_DIR/run.sh)"),
        )
    ],
    "skill-rule-leftover": ["allowed-tools: MultiEdit", "allowed-tools: FileEditor"],
    "skill-rule-unneeded": ["allowed-tools: read", "allowed-tools: WebFetch, webfetch", "allowed-tools: LS"],
    "skill-rule-denies-nothing": ["disallowed-tools: bash", "disallowedTools: [edit]", "disallowed-tools: Write(a)"],
    "pattern-split-off": [
        "allowed-tools: Read, Bash (git *)",
        "allowed-tools: Bash()",
        "disallowed-tools: Bash (rm *)",
    ],
    None: [
        "version: 1.0\nauthor: Harbor\ntags: [a]\nagents: [a]\nmode: fast\ntools: [claude-code, cursor]\nmetadata: 3",
        *("disable-model-invocation: ON", "disable-model-invocation: '1'", "user-invocable: 'no'", "effort: LOW"),
        *("argument-hint: [file]", "when_to_use: [a, b]", "shell: PowerShell", "context: Our notes", "allowed-tools:"),
        *("context: fork\nagent: general-purpose", "context: fork\nagent: my-own", "disallowedTools: Write"),
        "allowed-tools: Read Bash(git add *), Bash(npm:*) mcp__notes__* Edit(docs/**) Bash(${CLAUDE_PROJECT_DIR}/a *)",
    ],
}
BODIES = {
    "injected-command-not-approved": [
        *(f"Now: !`{line}`" for line in ("git add .", "git config user.name", "npm --version", "make", "env")),
        *(f"!`{line}`" for line in ("command -v jq", "python3 -c 1", "ls > files", "cat /etc/hosts", "echo $(date)")),
        *("!`find . -exec ls {} +`", "!`git status && mkdir $ARGUMENTS`", "```!\nmake\n```", "<!-- !`make` -->"),
        *("```markdown\n!`make`\n```", "Write `` !`make` `` to inject."),
    ],
    "injected-command-fails": ["!`python3 scripts/gone.py`", "!`./gone.sh && ls`", "!`cat ${CLAUDE_PLUGIN_ROOT}/a.md`"],
    "injected-input-missing": ["!`head -5 docs/gone.md`"],
    "injection-not-run": ["(!`git status`)", "Branch:!`git status`", "**!`ls`**", "- Files: ! `ls`", "!git status"],
    "arguments-count-from-zero": ["Move `src` from $1 to $2.", "Compare $1 with $2 in $3."],
    "dollar-becomes-argument": [
        *("$ARGUMENTS costs $2 per seat.", "Sell $ARGUMENTS for a $5 fee.", "$ARGUMENTS\n```sh\nawk '{ s+=$1 }'\n```"),
        '$ARGUMENTS\n```bash\necho "$1"\n```',
    ],
    "not-a-placeholder": [f"Draft {word}." for word in ("$ARGS", "$ARGUMENT", "$arguments", "$@", "${1}", "${HOME}/a")],
    "skill-variable-literal": [
        *("Read $CLAUDE_PROJECT_DIR/a.md.", "Log to $CLAUDE_SESSION_ID.", "Keep it in `${CLAUDE_PLUGIN_DATA}/a`."),
    ],
    "option-not-filled-in": ["For ${user_config.team}."],
    "mentioned-file-missing": ["Follow @docs/gone.md."],
    None: [
        *(f"!`{line}`" for line in ("git log -5 | head", "git branch --show-current", "node --version", "ls $0")),
        *("!`cat gone.md || true`", "!`cat gone.md | head`", "Write `see !`make` here.", "Type `!git status` to run."),
        *("Use `$1` for a group.\n```sh\nf() {\n  echo $1\n}\n```", "It costs $1/month.", "Move $0 to $1."),
        "$ARGUMENTS costs $1.00, $1,000, $1k or \\$1.\n```sh\nawk '{print $1, $2}'\nfoo $ARGS \"$@\"\n```",
        '```json\n{"command": "${CLAUDE_PLUGIN_ROOT}/check.sh"}\n```\nHooks get `$CLAUDE_PROJECT_DIR/`.',
        "Mail a@example.com, use @types/node and `@docs/gone.md`, and see [it](https://example.com/a.md) or [b](#b).",
        "````md\n```sh\n```\n[a](gone.md)\n````\n`[b](gone.md)`",
    ],
}


def pairs(table):
    return [(value, rule) for rule, values in table.items() for value in values]


@pytest.mark.parametrize("kind", [skill, command])
@pytest.mark.parametrize(("lines", "rule"), pairs(HEADERS), ids=lambda value: str(value)[:50])
def test_a_header_is_read_alike_in_skills_and_commands(tmp_path, kind, lines, rule):
    assert rules(tmp_path, kind(lines)) == [rule] * bool(rule)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("kind", [skill, command])
@pytest.mark.parametrize(("body", "rule"), pairs(BODIES))
def test_a_body_is_read_alike_in_skills_and_commands(tmp_path, kind, newline, body, rule):
    files = {path: content.replace("\n", newline) for path, content in kind(body=body).items()}
    assert rules(tmp_path, files) == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({SKILL: "---\nname: draft\ndescription:\n---\nDraft.\n"}, "skill-without-description"),
        ({SKILL: "---\ndescription: [WIP]\n---\nDraft.\n"}, "invalid-skill-option"),
        (KIT | {"commands/draft.md": "Draft.\n"}, "skill-without-description"),
        (KIT | {"skills/draft/SKILL.md": "Draft.\n"}, "skill-not-listed"),
        (KIT | {"skills/draft/SKILL.md": "---\ndescription: [WIP]\n---\nDraft.\n"}, "skill-not-listed"),
        (KIT | {"skills/draft/SKILL.md": "---\ndescripton: Drafts.\n---\nDraft.\n"}, "skill-not-listed"),
        ({".claude/commands/a b.md": text("disable-model-invocation: true")}, "nobody-can-invoke"),
        (skill("globs: '*.md'"), "skill-key-ignored"),
        (command("name: announce"), "skill-key-ignored"),
        (command("paths: src/**"), "skill-key-ignored"),
        (plugin_skill("paths: [src/**]"), "skill-key-ignored"),
        (command() | {".claude/commands/draft/SKILL.md": text() + "Send it.\n"}, "skill-name-clash"),
        (skill("name: post") | {".claude/skills/announce/SKILL.md": text("name: post")}, "skill-name-taken"),
        (plugin_skill("context: fork", "agent: finder") | {"agents/finder.md": agent()}, "unknown-fork-agent"),
        (plugin_skill("context: fork", "agent: kit:gone"), "unknown-fork-agent"),
        (skill("context: fork", "agent: finder") | {FINDER: agent(name="call-sites")}, "unknown-fork-agent"),
        *((preloading(name), "skill-not-preloaded") for name in ("Draft", "/draft", SKILL, "*", "draft.md")),
        (preloading("draft", "paths: src/**"), "skill-not-preloaded"),
        (preloading("draft", "disable-model-invocation: yes"), "skill-not-preloaded"),
        (plugin_skill() | {"agents/finder.md": agent("skills: kit:drafts")}, "skill-not-preloaded"),
        (skill("arguments:\n  - name: tag", body="Draft $tag."), "arguments-not-declared"),
        (skill("arguments:\n  - name: tag", body="Draft $tag from $0."), "argument-name-lost"),
        (skill("arguments: [old, new]", body="Move $old to ${new}."), "argument-not-passed"),
        (skill("arguments: [tag]", body="Draft ${tag}."), "not-a-placeholder"),
        (command(body="Draft {{args}}."), "not-a-placeholder"),
        (command(body="Sell $0 for a $5 fee."), "dollar-becomes-argument"),
        (command(body="Fix issue #$1."), "arguments-count-from-zero"),
        (skill("argument-hint: '[tag]'", body="```sh\ngit show $1\n```"), "arguments-count-from-zero"),
        (skill(body="Run `{baseDir}/scripts/log.py`.") | SCRIPT, "not-a-placeholder"),
        (command(body="Read ${CLAUDE_SKILL_DIR}/a.md."), "skill-variable-literal"),
        (skill(body="Run ${CLAUDE_SKILL_ROOT}/scripts/log.py.") | SCRIPT, "skill-variable-literal"),
        (skill(body="```sh\npython3 $CLAUDE_SKILL_DIR/scripts/log.py\n```") | SCRIPT, "skill-variable-literal"),
        (plugin_skill(body="Read $CLAUDE_PLUGIN_ROOT/a.md."), "skill-variable-literal"),
        (plugin_skill(body="Sign in with `${user_config.token}`."), "option-not-filled-in"),
        (plugin_skill(body="For `${user_config.teams}`."), "option-not-filled-in"),
        (skill(body="Run `scripts/logs.py`.") | SCRIPT, "linked-file-missing"),
        (skill(body="```sh\npython3 ${CLAUDE_SKILL_DIR}/gone.py\n```"), "linked-file-missing"),
        (plugin_skill(body="Read ${CLAUDE_PLUGIN_ROOT}/gone.md."), "linked-file-missing"),
        (plugin_skill(body="Read [b](./b.md#top)."), "linked-file-missing"),
        (skill(BASH, body="!`python3 scripts/log.py`") | SCRIPT, "injected-command-fails"),
        pytest.param(
            skill(BASH, body="!`${CLAUDE_SKILL_DIR}/scripts/log.py`") | SCRIPT,
            "injected-command-fails",
            marks=posix_only,
        ),
        (command(BASH, body="!`sh ${CLAUDE_SKILL_DIR}/a.sh`"), "injected-command-fails"),
        (plugin_skill(BASH, body="!`sh bin/a.sh`") | {"bin/a.sh": "ls\n"}, "injected-command-fails"),
        (skill(body="!`python3 ${CLAUDE_SKILL_DIR}/scripts/log.py`") | SCRIPT, "injected-command-not-approved"),
        (skill("allowed-tools: Bash(echo *) Bash(date)", body="!`echo $(date)`"), "injected-command-not-approved"),
        (skill("allowed_tools: Bash(make)", body="!`make`"), "misspelled-skill-key"),
        (skill("allowed-tools: bash", body="!`make`"), "skill-rule-approves-nothing"),
    ],
)
def test_one_mistake_draws_one_finding(tmp_path, files, rule):
    assert rules(tmp_path, files) == [rule]


@pytest.mark.parametrize(
    "files",
    [
        KIT | {"skills/draft/SKILL.md": "---\nwhen_to_use: Before a release.\n---\nDraft.\n"},
        {".claude/skills/Draft_v1.2/SKILL.md": text("name: Draft the notes")},
        {".claude/skills/a b/SKILL.md": text("name: ab", "disable-model-invocation: true")},
        plugin_skill("context: fork", "agent: kit:finder") | {"agents/finder.md": agent()},
        plugin_skill(body="For ${user_config.team}: !`ls ${CLAUDE_PLUGIN_ROOT}`, !`cat README.md`") | {"README.md": ""},
        *(preloading(name, "name: post", "user-invocable: false") for name in ("draft", "post", "my-own", "simplify")),
        preloading("draft", "paths: '**'"),
        {".claude/commands/git/tag.md": "Tag.\n", FINDER: agent("skills: git:tag, tag")},
        skill(body="Gifts are $0, and a pouch is $5."),
        command(body="Show $0:\n```sh\nsed -n '1p' $0/$1\n```"),
        skill(BASH, body="!`echo $(date)`"),
        skill("allowed-tools: Bash(git show *)", "arguments: tag", body="!`git show $tag`"),
        skill(
            "allowed-tools: Bash(python3 ${CLAUDE_SKILL_DIR}/*)", body="!`python3 ${CLAUDE_SKILL_DIR}/scripts/log.py`"
        )
        | SCRIPT,
        skill(body="!`make`") | {".claude/settings.local.json": {"permissions": {"allow": ["Bash(make)"]}}},
        skill(body="See [it](docs/a.md) and @docs/a.md, or [the log](scripts/log.py).") | SCRIPT | {"docs/a.md": ""},
        {"library/draft/SKILL.md": text(body="!`make`, [a](gone.md) and ${CLAUDE_PLUGIN_ROOT}/a.md")},
    ],
)
def test_what_may_work_is_left_alone(tmp_path, files):
    assert rules(tmp_path, files) == []


DECLARED = {"name": "kit", "commands": {"ship": {"source": "./more/a.md", "description": "Ships."}}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (skill() | command(), {("skill", "draft", True), ("command", "draft", False)}),
        (
            plugin_skill() | {"commands/draft.md": text()},
            {("skill", "kit:draft", False), ("command", "kit:draft", True)},
        ),
        (
            {".claude/commands/a/b/c.md": "", SKILL: "---\n: [\n---\n"},
            {("command", "a:b:c", True), ("skill", "draft", True)},
        ),
        (KIT | {"SKILL.md": text("name: post")}, {("skill", "kit:post", True)}),
        ({".claude-plugin/plugin.json": DECLARED, "more/a.md": ""}, {("command", "kit:ship", True)}),
        (
            plugin_skill() | {".claude-plugin/plugin.json": {"name": "kit", "agents": 3}},
            {("skill", "kit:draft", False)},
        ),
        (skill(body="x" * 1_000_000), {("skill", "draft", False)}),
    ],
)
def test_the_model_says_what_loads(tmp_path, files, expected):
    [scope] = Workspace(HOSTS, DiskFiles()).scopes_at(write(tmp_path, files).as_posix())
    found = [one for document in scope.documents for one in skills(document)]
    assert {(one.noun, one.id, one.absence is None) for one in found} == expected


@pytest.mark.parametrize(
    ("before", "after", "is_safe"),
    [
        (text("disable_model_invocation: true"), text("disable-model-invocation: true"), True),
        (text("allowed-tools: Bash (git *)"), text("allowed-tools: Bash(git *)"), True),
        (text("allowed_tools: Bash"), text(BASH), False),
        (text("allowed-tools: Bash(a:*, b:*)"), text("allowed-tools: Bash(a:*), Bash(b:*)"), False),
        (text("agent: Plan"), text("context: fork", "agent: Plan"), False),
        (text(body="Move $1 to $2 for $1/month."), text(body="Move $0 to $1 for $1/month."), False),
        (text(body="Files: `!ls`"), text(body="Files: !`ls`"), False),
    ],
)
def test_only_a_fix_that_narrows_is_safe(tmp_path, before, after, is_safe):
    write(tmp_path, {SKILL: before})
    run("check", "--fix", tmp_path)
    assert (tmp_path / SKILL).read_text() == (after if is_safe else before)
    run("check", "--fix", "--unsafe-fixes", tmp_path)
    assert (tmp_path / SKILL).read_text() == after


def test_no_value_of_any_type_is_a_crash(tmp_path):
    values = [None, True, 3, 1.5, "", " ", "(", [], [None], [[]], {}, {"name": []}, [{"a": 1}]]
    keys = [*schemas.load("skill")["properties"], "tools", "globs"]
    for index, (key, value) in enumerate((key, value) for key in keys for value in values):
        content = f"---\n{key}: {json.dumps(value)}\n---\n$a $1 !`ls` ```!\n```\n"
        write(tmp_path, KIT | {f"skills/s{index}/SKILL.md": content, f".claude/commands/c{index}.md": content})
    assert "invalid-skill-option" in rules(tmp_path, {})


@pytest.mark.parametrize("piece", ["$1 ", " !`ls` ", "```!", " !`", "](a.md)", " @a/b.md", "${CLAUDE_SKILL_DIR}/", "`"])
def test_a_long_line_of_one_token_is_checked(tmp_path, piece):
    assert len(rules(tmp_path, skill("argument-hint: a", body=piece * (30_000 // len(piece))))) <= 2
