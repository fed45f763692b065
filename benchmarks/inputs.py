"""Made-up projects that stress one thing each."""

import json
import shutil
from pathlib import Path


def agents(root: Path, number: int, tools: str = "Read, Grep") -> Path:
    folder = root / ".claude/agents"
    folder.mkdir(parents=True)
    for index in range(number):
        header = f"name: finder-{index}\ndescription: Finds call sites. Use before a rename.\ntools: {tools}"
        (folder / f"finder-{index}.md").write_text(f"---\n{header}\n---\nList every call site.\n")
    return root


def many_findings(root: Path) -> Path:
    """50,000 findings, in 5,000 files."""
    return agents(root, 5000, "Read, Grpe, Glbo, Edti, Wrtie, Bsah, Skil, Agnet, WebFecth, WebSerach, Montior")


def many_rules(root: Path) -> Path:
    """One settings file with 5,000 permission rules."""
    forms = (
        "Bash(task{} *)",
        "Bash(make target{})",
        "Read(src/module{}/**)",
        "Edit(docs/page{}.md)",
        "WebFetch(domain:host{}.example)",
    )
    rules = [forms[index % len(forms)].format(index) for index in range(5000)]
    permissions = {"allow": rules[:3000], "ask": rules[3000:4000], "deny": rules[4000:]}
    (agents(root, 1) / ".claude/settings.json").write_text(json.dumps({"permissions": permissions}, indent=2))
    return root


def haystack(root: Path) -> Path:
    """Five agents among 200,000 other files, a quarter of them in `node_modules`."""
    (agents(root, 5) / ".gitignore").write_text("node_modules/\ndist/\n*.log\n")
    for index in range(10_000):
        folder = root / ("src" if index % 4 else "node_modules") / f"package{index // 100}" / f"module{index}"
        folder.mkdir(parents=True)
        for name in ("README.md", *(f"file{number}.ts" for number in range(19))):
            (folder / name).touch()
    return root


def copies(root: Path, folder: Path, number: int) -> Path:
    for index in range(number):
        shutil.copytree(folder, root / f"copy{index}", symlinks=True)
    return root
