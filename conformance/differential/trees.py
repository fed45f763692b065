"""Generates trees of instruction files, and compares which of them are sent, and with what text.

One session has one tree at its root, and the others in folders of their own, each of which a `Read` touches.
"""

import json
import posixpath
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from agentlint import paths
from agentlint.claude.instructions.survey import Survey
from agentlint.claude.session.start import start_session
from agentlint.hosts import HOSTS
from agentlint.project.files import DiskFiles
from agentlint.project.workspace import Workspace
from conformance import probe, question
from conformance.outcome import Outcome, compared

CLAUDE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]
PLACES = [
    *("AGENTS.md", ".claude/AGENTS.md", ".claude/CLAUDE.local.md", "claude.md", "src/CLAUDE.md", "src/AGENTS.md"),
    *("src/api/CLAUDE.local.md", "src/api/AGENTS.md", "app/.claude/CLAUDE.md", "app/AGENTS.md"),
]
RULES = [
    *(".claude/rules/a.md", ".claude/rules/b.md", ".claude/rules/deep/c.md", ".claude/rules/.d.md"),
    *(".claude/rules/e.mdc", "src/.claude/rules/f.md"),
]
GUIDES = [
    *("docs/one.md", "docs/two.md", "docs/team/three.txt", "four.MD", "src/five.json", "docs/six seven.md"),
    *("pkg/__init__.py", "Makefile", "docs/eight.mdx", "é.md", "C#/nine.md", ".claude/ten.md"),
]
TOUCHED = [
    "src/api/a.ts",
    "src/api/a.test.ts",
    "src/B.TSX",
    "app/[id]/page.tsx",
    "main.py",
    "src/gen/.x/c.ts",
    "db/q.sql",
]
FORMS = [
    *("@%", "@%", "@%", "@%", "See @% for more.", "See @%.", "(see @%)", "(@%)", "**@%**", "*@%*", "**Docs:**@%"),
    *("- @%", "- Style: @%, always", "1. `x @% y`", "- `@%`", "`@%`", "> @%", "> - a\n>   @%", "# @%", "Docs:@%"),
    *("```\n@%\n```", "~~~\n@%\n~~~", "    @%", "text\n    @%", "- a\n\n      @%", "- a\n\n  @%", "<b>@%</b>", '"@%"'),
    *("<context>\n@%\n</context>", "<context>\n\n@%\n\n</context>", "<!-- @% -->", "<!-- note --> @%", "a <!-- @% -->"),
    *("<!--\n@%\n-->\n\n", "- <!-- @% -->", "[@%](x)", "[a](@%)", "![@%](x)", "\\@%", "@%#part", "@%:10", "@%。"),
    *("| a | @% |", "|@%|", "@% and @types/node", "@./%", "@/%", "@%\\", "@%?", "@%'s", "text\n<!-- note -->\n@%"),
]
PATTERNS = [
    *("src/**", "src/**/*.ts", "**/*.ts", "*.ts", "api", "api/**", "api/*.ts", "/src/**", "src/", "src/*", "src/*.tsx"),
    *(
        "**/*.{ts,tsx}",
        "{app,db}/**",
        "./src/**",
        "app/[id]/**",
        "app/\\[id\\]/**",
        "app/*/page.tsx",
        "**",
        "**/*",
        "*",
    ),
    *("!**/*.test.ts", "!src/api/**", "!src/gen/**/*.ts", "!src/api/*", "src/**.ts", "**/*.SQL", "m?in.py", "/main.py"),
    *(
        "[a-m]*.py",
        "[!m]ain.py",
        "src//api",
        "*.@(ts|js)",
        "src\\api\\**",
        "src/**/api/**",
        "**/gen/",
        ".ts",
        "src/{api",
    ),
]
SETTINGS = [
    *({}, {}, {}, {"claudeMdExcludes": ["**/docs/**"]}, {"claudeMdExcludes": ["**/{a,one}.md", "src/**", "**/app"]}),
    *({"claudeMdExcludes": ["**/CLAUDE.md"]}, {"permissions": {"deny": ["Read(.claude/**)"]}}),
    *(
        {"permissions": {"deny": ["Read(**/two.md)", "Edit(CLAUDE.md)", "Read(./CLAUDE.md)"]}},
        {"claudeMdExcludes": "**"},
    ),
]


def compare(claude: Path, random: Random, count: int) -> Iterator[Outcome]:
    folders = ["", *(f"tree{number}/" for number in range(1, count))]
    trees = [_tree(random, folder) for folder in folders]
    settings = json.dumps(random.choice(SETTINGS))
    touched = [folder + random.choice(TOUCHED) for folder in folders]
    files = {name: text for tree in trees for name, text in tree.items()}
    files |= dict.fromkeys(touched, "placeholder\n") | {".claude/settings.json": settings}
    reads = (question.call("Read", {"file_path": f"/project/{path}"}) for path in touched)
    agent = random.choice([None, None, "general-purpose", "Explore"])
    report = probe.ask_about(claude, files, "--prompts", *reads, *([f"--spawn={agent}"] if agent else []))
    messages = report["subagent" if agent else "main"]["messages"]
    transcript = "".join(f"{message}\n" for message in messages)
    theirs = set(re.findall(r"Remember «(.*?)»", transcript))
    ours = _sent(files, touched, agent)
    for tree in trees:
        said = [
            name if f":\n\n{ours[name]}\n" in transcript else f"{name} as {ours[name]!r}"
            for name in tree
            if name in ours
        ]
        yield compared(
            f"{tree | {'settings': settings, 'agent': agent}}", said, [name for name in tree if name in theirs]
        )


def _sent(files: dict[str, str], touched: list[str], agent: str | None) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        root = paths.on_disk(scratch)
        probe.write(Path(root), files | {".git/HEAD": ""})
        session = start_session(Workspace(HOSTS, DiskFiles()), root, with_user=False)
        briefing = Survey(session, root, [f"{root}/{path}" for path in touched], agent, None).briefing
        return {
            paths.relative(sent.file.path, root): sent.file.text if sent.when == "start" else sent.file.content
            for sent in briefing.sent.values()
        }


def _tree(random: Random, folder: str) -> dict[str, str]:
    guides = random.sample(GUIDES, 6)
    names = [
        *random.sample(CLAUDE_FILES, random.choice([0, 0, 1, 2])),
        *random.sample(PLACES, 3),
        *random.sample(RULES, 2),
    ]
    files = {}
    for name in (*names, *guides):
        parts = [
            f"Remember «{folder}{name}».",
            *(_mention(random, name, [*guides, *names[-2:]]) for _ in range(random.randint(0, 3))),
        ]
        is_scoped = random.random() < (0.75 if name in RULES else 0.1)
        text = (_header(random) if is_scoped else "") + "\n\n".join(parts) + "\n"
        text = random.choices(
            [text, f"<!-- top -->\n\n{text}", f"---\n\nLost.\n\n---\n{text}", f"<!-- {parts[0]} -->\n"], [20, 1, 1, 1]
        )[0]
        files[folder + name] = random.choices([text, text.replace("\n", "\r\n"), f"\ufeff{text}"], [10, 1, 1])[0]
    return files


def _mention(random: Random, name: str, targets: list[str]) -> str:
    target = random.choice(targets)
    path = posixpath.relpath(target, posixpath.dirname(name) or ".") if random.random() < 0.9 else target
    return random.choice(FORMS).replace("%", path.replace(" ", random.choice(["\\ ", "\\ ", " "])))


def _header(random: Random) -> str:
    patterns = random.sample(PATTERNS, random.randint(1, 3))
    commas = ", ".join(patterns)
    quoted, bare = ("".join(f"\n  - {write(each)}" for each in patterns) for write in (json.dumps, str))
    value = random.choice(
        [quoted, quoted, quoted, json.dumps(patterns), json.dumps(commas), commas, bare, "[**/*.ts, *.py]"]
    )
    return f"---\n{random.choices(['paths', 'globs'], [12, 1])[0]}: {value}\n---\n"
