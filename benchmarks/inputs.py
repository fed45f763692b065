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


def home(root: Path) -> Path:
    """A home folder after years of use. The transcripts are sparse files, which take no room."""
    plugins, names = root / ".claude/plugins", [f"kit{index}" for index in range(200)]
    for name in names:
        for folder in (plugins / "cache/team" / name / "1.0.0", plugins / "marketplaces/team" / name):
            (agents(folder, 5) / ".claude/agents").rename(folder / "agents")
            (folder / ".claude").rmdir()
            _write(folder / ".claude-plugin/plugin.json", {"name": name, "version": "1.0.0"})
    catalog = {"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": n, "source": f"./{n}"} for n in names]}
    _write(plugins / "marketplaces/team/.claude-plugin/marketplace.json", catalog)
    source = {"source": "git", "url": "https://example.com/team.git"}
    _write(
        plugins / "known_marketplaces.json",
        {"team": {"source": source, "installLocation": f"{plugins}/marketplaces/team"}},
    )
    records = {
        f"{name}@team": [{"scope": "user", "installPath": f"{plugins}/cache/team/{name}/1.0.0"}] for name in names
    }
    _write(plugins / "installed_plugins.json", {"version": 2, "plugins": records})
    _write(root / ".claude/settings.json", {"enabledPlugins": dict.fromkeys(list(records)[:20], True)})
    history = [{"display": "Explain this function. " * 6, "pastedContents": {}}] * 100
    projects = {f"/work/project{index}": {"history": history} for index in range(910)}
    _write(root / ".claude.json", {"mcpServers": {"notes": {"command": "notes-server"}}, "projects": projects})
    for index in range(2000):
        transcript = root / f".claude/projects/project{index % 100}/session{index}.jsonl"
        transcript.parent.mkdir(parents=True, exist_ok=True)
        with transcript.open("wb") as file:
            file.truncate(1_000_000)
    return root


def _write(path: Path, data: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data, indent=2))
