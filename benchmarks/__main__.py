import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from benchmarks import inputs, tools
from benchmarks.timing import Contender, race, take_turns

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
_BARE_WALK = "import os\nfor _, folders, _ in os.walk('.'): folders[:] = [f for f in folders if f != 'node_modules']"
_FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab")


@click.group()
@click.option("--turns", default=9, show_default=True)
@click.option("--python", default=sys.executable, help="The Python to install into, on the first run.")
@click.pass_context
def main(ctx: click.Context, turns: int, python: str) -> None:
    """Times this checkout, installed as a user would install it."""
    ctx.obj = turns
    tools.install("agentlint", str(tools.CHECKOUT), python)


@main.command()
@click.argument("folders", nargs=-1, required=True, type=_FOLDER)
@click.option("--peer", "names", multiple=True, type=click.Choice(["agnix", "skillsaw"]), default=["agnix", "skillsaw"])
@click.pass_obj
def peers(turns: int, folders: tuple[Path, ...], names: tuple[str, ...]) -> None:
    """agentlint beside agnix and skillsaw, all with their default settings."""
    for name in names:
        tools.install(name, name)
    for folder in folders:
        race(folder.name, [tools.agentlint(folder), *(getattr(tools, name)(folder) for name in names)], turns)


@main.command()
@click.argument("folders", nargs=-1, required=True, type=_FOLDER)
@click.pass_obj
def checkouts(turns: int, folders: tuple[Path, ...]) -> None:
    """Whole repositories, each beside the bare imports and agnix. The median is what most people meet."""
    tools.install("agnix", "agnix")
    print(f"{'':<50}{'seconds':>8}{'/imports':>10}{'/agnix':>8}")
    rows = []
    for folder in folders:
        rounds = take_turns([tools.agentlint(folder), tools.imports(folder), tools.agnix(folder)], turns)
        ours, imports, agnix = (statistics.median(turn[index].seconds for turn in rounds) for index in range(3))
        rows.append((ours, ours / imports, ours / agnix))
        print("{:<50}{:>8.3f}{:>10.2f}{:>8.2f}".format(folder.name[:48], *rows[-1]), flush=True)
    for title, pick in (("The median", statistics.median), ("The most", max)):
        print("{:<50}{:>8.3f}{:>10.2f}{:>8.2f}".format(title, *map(pick, zip(*rows, strict=True))))


@main.command()
@click.pass_obj
def home(turns: int) -> None:
    """`--user`, with 2 GB of transcripts, a 20 MB `.claude.json` and 200 cached plugins, of which 20 are enabled."""
    with tempfile.TemporaryDirectory() as name:
        project = inputs.agents(Path(name, "project"), 1)
        start: list[str | Path] = ["env", f"HOME={inputs.home(Path(name, 'home'))}", tools.AGENTLINT]
        lines = [[command, "--user"] for command in ("show", "check", "context")]
        lines += [["check", f"{name}/home/.claude"], ["permissions", "Bash(make)"], ["trace", "Bash(make)"]]
        race("A large home", [Contender(" ".join(line)[:30], [*start, *line], project) for line in lines], turns)


@main.command()
@click.argument("folder", type=_FOLDER)
@click.pass_obj
def scale(turns: int, folder: Path) -> None:
    """One clean file, ten copies of a folder, and a few agents in a huge repository."""
    tools.install("agnix", "agnix")
    with tempfile.TemporaryDirectory() as name:
        one, file = inputs.agents(Path(name, "one"), 1), ".claude/agents/finder-0.md"
        race("One clean file", [tools.agentlint(one, file), tools.imports(one), tools.agnix(one, file)], turns * 3)
        tenfold = inputs.copies(Path(name, "tenfold"), folder, 10)
        race("Ten copies", [tools.agentlint(tenfold), tools.agentlint(folder, name="one copy")], turns)
        huge = inputs.haystack(Path(name, "huge"))
        walk = Contender("a bare os.walk", [tools.PYTHON, "-c", _BARE_WALK], huge)
        race("200,000 other files", [tools.agentlint(huge), walk, tools.agentlint(one, name="start-up")], turns)


@main.command()
@click.argument("folders", nargs=-1, type=_FOLDER)
@click.pass_obj
def commands(turns: int, folders: tuple[Path, ...]) -> None:
    """Every command and format: on one file, 5,000 permission rules, 50,000 findings, and copies of the folders."""
    with tempfile.TemporaryDirectory() as name:
        made = {
            "One file": inputs.agents(Path(name, "one"), 1),
            "5,000 permission rules": inputs.many_rules(Path(name, "rules")),
            "50,000 findings": inputs.many_findings(Path(name, "findings")),
        }
        made |= {
            folder.name: shutil.copytree(folder, Path(name, "copies", folder.name), symlinks=True) for folder in folders
        }
        for title, root in made.items():
            race(title, _every_command(root), turns)


def _every_command(root: Path) -> list[Contender]:
    def git(*arguments: str) -> None:
        subprocess.run(
            ["git", "-c", "user.name=b", "-c", "user.email=b@example.com", *arguments],
            cwd=root,
            check=True,
            capture_output=True,
        )

    def restore() -> None:
        git("checkout", ".")
        git("clean", "--force")

    for step in (["init"], ["add", "--force", "."], ["commit", "--message=Start"]):
        git(*step)
    lines = [
        *(["check", "--format", form] for form in _FORMATS),
        ["check", "--fix"],
        ["show"],
        ["show", "--format", "json"],
    ]
    lines += [
        ["diff"],
        ["permissions", "Bash(git push)"],
        ["trace", "Bash(git push)"],
        ["context"],
        ["init"],
        ["new", "extra", "--description", "Use to test.", "--prompt", "Test."],
    ]
    contenders = [Contender(" ".join(line[:3]), [tools.AGENTLINT, *line], root, prepare=restore) for line in lines]
    event = json.dumps({"tool_name": "Edit", "tool_input": {"file_path": str(root / "main.py")}})
    hook = ["sh", "-c", 'echo "$1" | "$0" hook', str(tools.AGENTLINT), event]
    return [*contenders, Contender("hook, on an unrelated file", hook, root)]


main()
