"""What `check` says of instruction files, rules and styles, beyond each rule's fixture."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlint.claude.instructions import markdown
from agentlint.claude.instructions.chain import chain_of
from agentlint.engine.single import check_file
from agentlint.hosts import HOSTS
from agentlint.project.discovery import discover
from agentlint.project.files import DiskFiles, OverlayFiles
from agentlint.project.workspace import Workspace
from support import agent, findings, posix_only, rules, run

GUIDE = "# Testing\n\nName each test after the behaviour it checks.\n"
TREE = {
    ".git/HEAD": "",
    **dict.fromkeys(("docs/testing.md", "docs/my guide.md", "docs/a.mdx", "é.md", "README.md"), GUIDE),
    **dict.fromkeys(
        ("package.json", "pkg/__init__.py", "components/Button.tsx", "types/index.ts", ".env.example"), "{}"
    ),
}
RULE, SETTINGS = ".claude/rules/api.md", ".claude/settings.json"
SOURCES = dict.fromkeys(("src/api/a.ts", "app/[id]/page.tsx", "app/(shop)/my page.tsx", ".git/HEAD"), "")


def rule(header):
    return f"---\n{header}\n---\nValidate every request body.\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@docs/testing", "no `.md` is added"),
        ("@/docs/testing.md", "root of the disk"),
        ("@docs\\testing.md", "no backslash"),
        ("@docs/my%20guide.md", "no backslash, escape"),
        ("@$CLAUDE_PROJECT_DIR/docs/testing.md", "variable"),
        ("@${CLAUDE_PROJECT_DIR}/docs/testing.md", "variable"),
        ("- @docs/my guide.md", "ends at the space"),
        ('@"docs/my guide.md"', "follow the `@` directly"),
        ("@ docs/testing.md", "follow the `@` directly"),
        ("@include docs/testing.md", "follow the `@` directly"),
        ("@import './docs/testing.md';", "follow the `@` directly"),
        ("@é.md", "cannot start with `é`"),
        ("(@docs/testing.md)", "after `(`"),
        ('"@docs/testing.md"', 'after `"`'),
        ("@package.json.", "the `.` after it"),
        ("@pkg/__init__.py", "emphasis"),
        ("@docs/a.mdx", "`.mdx` file"),
        ("@.env.example", "`.example` file"),
        ("<details>\n<summary>More</summary>\n@docs/testing.md\n</details>", "HTML block"),
        ("    @docs/testing.md", "indent"),
    ],
)
def test_an_import_alone_on_its_line_that_fails_is_an_error(project, text, cause):
    project(TREE | {"CLAUDE.md": f"# Orchard\n\n{text}\n"})
    [found] = findings()
    assert found["rule"] == "dead-import"
    assert cause in found["message"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@docs/Testing.md", "letter case"),
        ("Docs:@docs/testing.md", "after `:`"),
        ("参照@docs/testing.mdを読む", "after `照`"),
        ("Read @docs/testing.md's first part.", "the `'` after it"),
        ("Start at @docs/testing.md:10 today.", "the `:` after it"),
        ("See @docs/testing.md—it is short.", "the `—` after it"),
        ("See @README.", "no `.md` is added"),
        ("Read @docs/testing.md,@README.md first.", "`,`"),
        ("|Tests|@docs/testing.md|", "after `|`"),
        ("Read all of @docs/*.md first.", "a pattern"),
        ("@docs/**/*.md", "a pattern"),
        ("Guides: @docs/", "a folder"),
        ("The guides are in @docs/ and are short.", "a folder"),
        ("@docs", "a folder"),
        ("`@docs/testing.md`", "backticks"),
        ("Follow `@docs/testing.md` at all times.", "backticks"),
    ],
)
def test_one_that_the_model_may_still_read_is_a_warning(project, text, cause):
    project(TREE | {"CLAUDE.md": f"# Orchard\n\n{text}\n"})
    found = findings()
    assert {each["rule"] for each in found} == {"import-not-followed"}
    assert cause in found[0]["message"]


@pytest.mark.parametrize(
    "text",
    [
        "Keep @types/node current, and import @/components/Button.tsx or @components/Button.",
        "Ask @docs or @readme, or write to team@docs.example.com.",
        "- @types/node\n- @pytest.fixture\n- @Override\n- @org/team\n- @v1.2.3\n- @/lib/format\n- @~/utils",
        "Always open `@docs/testing.md` when the request is about tests.",
        "Write `@docs/testing.md` to import it, or \\@docs/testing.md not to.",
        "@README.md\n\nRead `@docs/testing.md` when you need it.",
        "```\n@docs/testing.md\n@docs/gone.md\n```",
        "<!-- @docs/testing.md -->\n\n<div>\n<!-- @docs/testing.md -->\n</div>",
        "An import looks like @path/to/file.md or @<name>.md.",
        "The notes of @scope/package/README.md are long.",
        "@docs/testing.md\n\nAs (@docs/testing.md) says.",
        "- @pkg/__init__.py\n- @./é.md\n- @docs/testing.md#part",
        "@CLAUDE.local.md\n@notes/mine.md",
    ],
)
def test_other_at_signs_draw_nothing(project, text):
    project(TREE | {"CLAUDE.md": f"# Orchard\n\n{text}\n", ".gitignore": "notes/\n"})
    assert rules() == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See @docs/gone.md.", "import-missing"),
        ("@GONE.md", "import-missing"),
        ("@./scripts/gone.sh", "import-missing"),
        ("The API is in @docs/api.yaml and is stable.", "import-missing"),
        ("See @guides/team/style.md for more.", "import-missing"),
        ("@../shared/rules.md", "import-outside-project"),
        ("@/Users/ann/orchard/notes.md", "import-outside-project"),
    ],
)
def test_an_import_of_nothing_here(project, text, expected):
    project(TREE | {"CLAUDE.md": text})
    assert rules() == [expected]


def test_the_fix_for_a_path_cures_it(project):
    root = project(TREE | {RULE: "@docs/testing.md\n"})
    run("check", "--fix", "--unsafe-fixes")
    assert (root / RULE).read_text() == "@../../docs/testing.md\n"
    assert rules() == []


@pytest.mark.parametrize(
    "value",
    [
        *(
            '"./src/**"',
            '"../src/**"',
            '"~/src/**"',
            '"/home/ann/src/**"',
            '"$CLAUDE_PROJECT_DIR/src/**"',
            '"."',
            '".ts"',
        ),
        *(
            "'src\\api\\**'",
            '"src//api"',
            '"**/*.@(ts|js)"',
            '"*.(ts|js)"',
            "'^src/.*\\.ts$'",
            "'.*\\.ts'",
            '"**/*.{ts,tsx"',
        ),
        *('"app/[id]/**"', '"app/[...slug]/page.tsx"', '"!**/*.test.ts"', "[src/*.{ts,tsx}]", "[**/*.ts, **/*.tsx]"),
        *("src/** lib/**", "src/**; lib/**", "'*.ts|*.js'", "|\n  src/**\n  lib/**", "**/*.ts # note", '"v{1..3}/**"'),
        *('"**/!(*.test).ts"', '"src/[!_]*.ts"', '"src/[^_]*.ts"', '"src/*.{ts, tsx"', "src/api app/cart"),
    ],
)
def test_a_pattern_that_cannot_match(project, value):
    project(SOURCES | {RULE: rule(f"paths: {value}")})
    assert rules() == ["rule-pattern-never-matches"]


@pytest.mark.parametrize(
    "value",
    [
        *(
            "src/**",
            '"**/*.{ts,tsx}"',
            "'app/\\[id\\]/**'",
            '"app/(shop)/**"',
            '"**/my page.tsx"',
            '"*.[ch]"',
            '".env"',
        ),
        *('"**/*.go"', '"cmd/**/*.go"', '["./src/**", "src/**"]', "", "[]", '"**"', '"[Dd]ockerfile"', '".github/**"'),
        *(
            '["src/**/*.ts", "!src/gen/**/*.ts", "!**/*.d.ts"]',
            '"app/routes/$id/**"',
            '"**/.env.*"',
            '"**/*.*"',
            '"[a-z]*/**"',
        ),
        *('"src/**/My Docs/**"', '"**/.*"', '"**/*.[jt]s"', '"docs/[0-9]*.md"', '"My Docs/**/*.md"', '"/home/**"'),
    ],
)
def test_a_pattern_that_can(project, value):
    project(SOURCES | {RULE: rule(f"paths: {value}")})
    assert rules() == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (rule('paths: "a/**", "b/**"'), "rule-scope-lost"),
        (rule('paths: "app/\\[id\\]/**"'), "rule-scope-lost"),
        (rule("paths:src/**"), "rule-scope-lost"),
        (rule("paths:\n  - {src,lib}/**"), "rule-scope-lost"),
        (rule("paths:\n  include: src/**"), "rule-scope-lost"),
        (rule("paths:\n  - glob: src/**"), "rule-scope-lost"),
        (rule('title: "a" b\n  c: d\npaths: src/**'), "rule-scope-lost"),
        ("\n" + rule("paths: src/**"), "rule-scope-lost"),
        ("# API\n\n" + rule("paths: src/**"), "rule-scope-lost"),
        ("---\npaths: src/**\n\nValidate every request body.\n", "rule-scope-lost"),
        (rule("Paths: src/**"), "rule-scope-key-ignored"),
        (rule("path: src/**"), "rule-scope-key-ignored"),
        (rule("globs: *.ts\nalwaysApply: false"), "rule-scope-key-ignored"),
        (rule("description: For reviews\nalwaysApply: false"), "rule-scope-key-ignored"),
        (rule("paths:\n  - src/**/*.ts\n  - !src/gen/**"), "rule-negation-ignored"),
        (rule('paths: ["**/*.ts", "!src/api/**"]'), "rule-negation-ignored"),
        (rule('paths: ["src/**/*", "!**/*.test.ts"]'), "rule-negation-ignored"),
        (rule('paths: ["!**/*.test.ts", "**/*.ts"]'), "rule-negation-ignored"),
        (rule('paths: "src/*.ts"'), "rule-matches-no-file"),
        (rule('paths: "src/**.ts"'), "rule-matches-no-file"),
        (rule("paths: src/**").encode("utf-16"), "wrong-encoding"),
        (rule("globs: src/**\nalwaysApply: true"), None),
        (rule('applyTo: "**"'), None),
        (rule("description: a: b\n  broken: ["), None),
    ],
)
def test_a_rules_header(project, text, expected):
    project(SOURCES | {RULE: text})
    assert rules() == ([expected] if expected else [])


def test_a_nested_rules_patterns_count_from_its_own_project(project):
    project(SOURCES | {f"src/{RULE}": rule("paths: src/api/**")})
    assert [(each["rule"], each["help"]) for each in findings()] == [
        ("rule-matches-no-file", "did you mean `/api/**`?")
    ]


@pytest.mark.parametrize(
    ("pattern", "mended"),
    [
        ("./vendor/CLAUDE.md", "**/vendor/CLAUDE.md"),
        ("/vendor/CLAUDE.md", "**/vendor/CLAUDE.md"),
        ("${CLAUDE_PROJECT_DIR}/vendor/**", "**/vendor/**"),
        ("*/CLAUDE.local.md", "**/CLAUDE.local.md"),
        ("**/vendor/", "**/vendor/**"),
        ("**/.claude/rules", "**/.claude/rules/**"),
        ("CLAUDE.md", "**/project/CLAUDE.md"),
        ("**/vendor/claude.md", "**/vendor/CLAUDE.md"),
        *((each, None) for each in ("**/vendor/**", "**/{a,b}.md", "/**/x.md", "/srv/other/CLAUDE.md", "**/Makefile")),
    ],
)
def test_an_exclude(project, pattern, mended):
    project({SETTINGS: {"claudeMdExcludes": [pattern]}, "vendor/CLAUDE.md": GUIDE})
    assert [each["help"] for each in findings()] == ([f"write `{mended}`"] if mended else [])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"claude.md": GUIDE}, ["instructions-misnamed"]),
        ({"CLAUDE.MD": GUIDE}, ["instructions-misnamed"]),
        ({"agents.md": GUIDE}, ["instructions-misnamed"]),
        ({"AGENT.md": GUIDE, SETTINGS: {}}, ["instructions-misnamed"]),
        ({"AGENTS.md": GUIDE, "AGENTS.local.md": GUIDE}, ["instructions-misnamed"]),
        ({"agent.md": agent("tools: Read"), SETTINGS: {}}, []),
        ({".claude/rule/a.md": GUIDE}, ["instructions-not-discovered"]),
        ({".claude/rules/a.txt": GUIDE}, ["instructions-misnamed"]),
        ({".claude/rules.md": GUIDE}, ["instructions-misnamed"]),
        ({".claude/output-styles/a.md": "Write as @a.md says.", "a.md": GUIDE}, ["import-not-supported"]),
        ({".claude/output-styles/a.txt": GUIDE}, ["instructions-misnamed"]),
        ({"CLAUDE.md": GUIDE, ".claude.local.md": GUIDE}, ["instructions-misnamed"]),
        ({"CLAUDE.md": "@.claude/CLAUDE.local.md", ".claude/CLAUDE.local.md": GUIDE}, []),
        ({"CLAUDE.md": "Read `.claude/rules/a.mdc` first.", ".claude/rules/a.mdc": GUIDE}, []),
        ({".claude/rules/a.md": GUIDE, ".claude/rules/a.mdc": GUIDE}, []),
        ({"CLAUDE.md": GUIDE, "docs/claude.md": GUIDE, "AGENT.md": GUIDE, ".cursorrules": GUIDE}, []),
        ({"README.md": GUIDE, "CLAUDE.md": GUIDE, "templates/CLAUDE.md": "@README.md\n@docs/later.md\n"}, []),
        ({"CLAUDE.md": "AGENTS.md", "AGENTS.md": GUIDE}, ["agents-md-hidden"]),
        ({"CLAUDE.md": "@agents.md", "AGENTS.md": GUIDE}, ["import-not-followed"]),
        ({".claude/CLAUDE.md": "@AGENTS.md", "AGENTS.md": GUIDE}, ["dead-import"]),
        ({"CLAUDE.md": "<!-- see AGENTS.md -->\n", "AGENTS.md": GUIDE}, []),
        ({"CLAUDE.md": GUIDE, "api/AGENTS.md": GUIDE}, ["agents-md-hidden"]),
        ({"CLAUDE.md": GUIDE, "AGENTS.md": "@gone.md\n"}, []),
        (
            {"AGENTS.md": "<context>\n@docs/a.md\n</context>\n\nSee @docs/\n@~/a.md\n", "docs/a.md": GUIDE},
            ["import-not-followed"],
        ),
        ({"CLAUDE.md": "---\n# Orchard\nRun the tests.\n\n| a |\n|---|\n"}, ["text-taken-for-header"]),
        ({"CLAUDE.md": "@a.yaml", "a.yaml": "---\nkind: A\n---\nkind: B\n"}, ["text-taken-for-header"]),
        ({"CLAUDE.md": "@a.md", "a.md": GUIDE.encode("utf-16")}, ["wrong-encoding"]),
        ({"CLAUDE.md": "@a.md", "a.md": "Be \u202ebrief"}, ["invisible-character"]),
        ({".claude/output-styles/a.md": "Be \u202ebrief"}, ["invisible-character"]),
        ({"CLAUDE.md": "x" * 4_194_305}, ["file-too-large"]),
        (
            {"CLAUDE.md": "@a.md", "a.md": GUIDE, SETTINGS: {"permissions": {"deny": ["Read(*.md)"]}}},
            ["instructions-denied"],
        ),
        ({"v/CLAUDE.md": "@gone.md", SETTINGS: {"permissions": {"deny": ["Read(v/**)"]}}}, []),
        ({"CLAUDE.md": f"@{RULE}", RULE: rule("paths: src/**")}, ["import-escapes-scope"]),
        ({SETTINGS: {"outputStyle": "Explanatry"}}, ["output-style-misnamed"]),
        ({SETTINGS: {"outputStyle": "BRIEF"}, ".claude/output-styles/team/brief.md": GUIDE}, ["output-style-misnamed"]),
        ({".claude/settings.local.json": {"outputStyle": "Mine"}}, []),
        (
            {".claude/output-styles/a.md": "---\nkeep_coding_instructions: true\n---\nx"},
            ["style-drops-coding-instructions"],
        ),
        ({".claude/workflows/a.mjs": 'export const meta = {name: "a", description: "b"}'}, ["workflow-not-loaded"]),
        ({".claude/workflows/a.js": 'export const meta = {name: NAME, description: "b"}'}, ["workflow-not-loaded"]),
        ({".claude/workflows/a.js": "// a\nexport const meta = {name: 'a', description: `b`, phases: [{n: 1},]}"}, []),
    ],
)
def test_a_project(project, files, expected):
    project(files)
    assert rules() == expected


def test_a_preloaded_skill_has_no_imports(project):
    skill = "---\nname: tests\ndescription: How to test. Use before a commit.\n---\n@docs/testing.md\n"
    project({".claude/skills/tests/SKILL.md": skill, "docs/testing.md": GUIDE})
    assert rules() == []
    project({".claude/agents/finder.md": agent("tools: Read", "skills: tests")})
    assert rules() == ["import-not-supported"]


def test_a_claude_md_leaves_a_collection_a_collection(project):
    project({"CLAUDE.md": GUIDE, "review/finder.md": agent("tools: Read, Grpe")})
    assert rules() == ["unknown-tool"]


def test_a_plugins_own_repository_has_its_claude_md_checked(project):
    project({".git/HEAD": "", ".claude-plugin/plugin.json": {"name": "kit"}, "CLAUDE.md": "@gone.md\n"})
    assert "import-missing" in rules()


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_no_line_of_an_imported_file_is_shown(project, form):
    project({"CLAUDE.md": "@.env\n", ".env": "DOOR=marmalade @gone.md marmalade\nBELL=marma\u200blade\n"})
    output = run("check", "--format", form).output + run("check", "--diff", "--unsafe-fixes").output
    assert "import-missing" in output
    assert "marma" not in output


@posix_only
def test_nothing_outside_the_repository_is_opened(project, monkeypatch):
    root = project({".git/HEAD": "", "CLAUDE.md": "@../secret.md\n@link.md\n@~/secret.md\n", RULE: GUIDE})
    for path in (root.parent / "secret.md", root.parent / "home/secret.md", root.parent / "CLAUDE.md"):
        path.write_text("@gone.md\n")
    (root / "link.md").symlink_to("../secret.md")
    opened, real_open = [], os.open
    monkeypatch.setattr(
        os, "open", lambda path, *rest, **more: opened.append(str(path)) or real_open(path, *rest, **more)
    )
    run("check")
    run("context")
    assert str(root / "CLAUDE.md") in opened
    assert [path for path in opened if path.endswith(".md") and not path.startswith(str(root))] == []


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("api/CLAUDE.md", "@docs/b.md\n", ["dead-import"]),
        ("docs/a.md", "@docs/b.md\n", ["dead-import"]),
        ("docs/unimported.md", "@docs/b.md\n", []),
        (".claude.local.md", GUIDE, ["instructions-misnamed"]),
        (RULE, rule("globs: src/**"), ["rule-scope-key-ignored"]),
        (".claude/output-styles/a.md", "---\nforce-for-plugin: true\n---\nx", ["style-not-forced"]),
    ],
)
def test_the_hook_and_the_editor_cover_each_kind(project, path, text, expected):
    root = project({".git/HEAD": "", "CLAUDE.md": "@docs/a.md\n", "docs/b.md": GUIDE})
    unsaved = OverlayFiles(DiskFiles(), {(root / path).as_posix(): text.encode()})
    assert [each.rule for each in check_file(unsaved, (root / path).as_posix())] == expected
    project({path: text})
    event = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": str(root / path)}}
    output = run("hook", stdin=json.dumps(event)).output
    assert all(name in output for name in expected) if expected else output == ""


def test_a_clean_claude_md_needs_no_parser(project):
    project(
        {
            "CLAUDE.md": "@AGENTS.md\n\nKeep `@types/node` current.\n",
            "AGENTS.md": "Ask @team.\n<!-- note -->\nBe brief.\n",
        }
    )
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "agentlint", "check"], capture_output=True, text=True
    )
    assert "2 files" in done.stdout + done.stderr
    assert "markdown_it" not in done.stderr


@given(
    st.lists(
        st.sampled_from(
            ["@a.md", "@b.md.", "@c", "```", "`", "<div>", "", "- x", "> y", "    z", "*", "[", "](u)", "a\\"]
        )
    )
)
def test_the_short_cut_finds_what_the_parser_does(lines):
    text = "\n".join(lines)
    files = OverlayFiles(
        DiskFiles(),
        {f"/nowhere/{name}": data for name, data in (("CLAUDE.md", text.encode()), ("a.md", b"a"), ("b.md", b"b"))},
    )
    [document] = discover(Workspace(HOSTS, files), ["/nowhere/CLAUDE.md"]).documents
    ours = {each.offset for each in chain_of(document).root.imports if each.target.endswith(".md")}
    assert ours == {offset for offset, word in markdown.at_signs(text, 0).words if word.rstrip(".").endswith(".md")}
