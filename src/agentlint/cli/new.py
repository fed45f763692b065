import re
import sys
from typing import BinaryIO

import click

from agentlint import UserError
from agentlint.claude import kinds
from agentlint.hosts import HOSTS

_GENERATED = {"identifier": "name", "whenToUse": "description", "systemPrompt": "prompt"}


@click.command()
@click.argument("name", required=False)
@click.option("--description", metavar="TEXT", help="When the model should use the agent.")
@click.option("--prompt", metavar="TEXT", help="The agent's instructions. By default, the description.")
@click.option("--tools", metavar="NAMES", multiple=True, help="Its only tools. Without this it gets every tool.")
@click.option("--disallowed-tools", metavar="NAMES", multiple=True, help="Tools to take away.")
@click.option("--model", metavar="MODEL", help="An alias such as `sonnet`, or a model id.")
@click.option("--permission-mode", metavar="MODE", help="Such as `plan` or `acceptEdits`.")
@click.option("--max-turns", type=click.IntRange(1), metavar="N", help="Stop after this many turns.")
@click.option("--memory", metavar="SCOPE", help="`user`, `project` or `local`. It adds Read, Write and Edit.")
@click.option("--skills", metavar="NAMES", multiple=True, help="Skills to preload.")
@click.option(
    "--from-json",
    "generated",
    type=click.File("rb"),
    metavar="FILE",
    help="Take `identifier`, `whenToUse` and `systemPrompt` from here, or from stdin with `-`. Options win.",
)
@click.option("--dir", "folder", type=click.Path(file_okay=False), default=".claude/agents", show_default=True)
def command(
    name: str | None,
    description: str | None,
    prompt: str | None,
    tools: tuple[str, ...],
    disallowed_tools: tuple[str, ...],
    model: str | None,
    permission_mode: str | None,
    max_turns: int | None,
    memory: str | None,
    skills: tuple[str, ...],
    generated: BinaryIO | None,
    folder: str,
) -> None:
    """Write an agent that loads and passes `check`. Never overwrites."""
    from agentlint import paths
    from agentlint.claude.frontmatter.header_writer import header
    from agentlint.finding import code
    from agentlint.output.paths import shown_path
    from agentlint.output.terminal import Terminal, show
    from agentlint.project import writing

    given = _read(generated) if generated else {}
    name, description = name or given.get("name"), description or given.get("description")
    if not name or not description or not description.strip():
        raise UserError("an agent needs a NAME and a --description that says when to use it, or --from-json")
    if not re.fullmatch(r"\w[\w.-]{0,199}", name):
        raise UserError(f"{code(name)} cannot be a name: use letters, digits, `-`, `_` and `.`, as in `code-reviewer`")
    fields: dict[str, str | int | list[str] | None] = {
        "name": name,
        "description": description,
        "tools": _names(tools),
        "disallowedTools": _names(disallowed_tools),
        "model": model,
        "permissionMode": permission_mode,
        "maxTurns": max_turns,
        "memory": memory,
        "skills": _names(skills),
    }
    text = header({key: value for key, value in fields.items() if value is not None})
    text += f"\n{(prompt or given.get('prompt') or description).strip()}\n"
    try:
        data = text.encode()
    except UnicodeError:
        raise UserError("the prompt is not valid Unicode") from None
    path = f"{paths.absolute(folder)}/{name}.md"
    remarks = _vet(path, data, description)
    writing.create(path, data)
    show(Terminal(sys.stdout).render([[(line, "")] for line in (f"Wrote {shown_path(path)}.", *remarks)]))


def _names(options: tuple[str, ...]) -> str | list[str] | None:
    """An option that is given but empty means none, which `[]` says."""
    return (", ".join(filter(str.strip, options)) or []) if options else None


def _read(file: BinaryIO) -> dict[str, str]:
    from agentlint.project.files import MAX_BYTES
    from agentlint.source import Source
    from agentlint.syntax.json import read_json

    name = getattr(file, "name", "<stdin>")
    tree = read_json(Source(name, file.read(MAX_BYTES)))
    if tree.fault:
        raise UserError(f"{name}:{tree.fault.span.line}: {tree.fault.text}")
    for key in _GENERATED:
        if tree.root[key].text is None and (tree.root[key] or key != "identifier"):
            raise UserError(f"{name}: it must be a JSON object with the string `{key}`")
    return {field: text for key, field in _GENERATED.items() if (text := tree.root[key].text)}


def _vet(path: str, data: bytes, description: str) -> list[str]:
    """Checks the agent in its place before it is written. Gives what its author should know."""
    import os

    from agentlint import config
    from agentlint.claude.agents.agent import agents
    from agentlint.engine.run import check
    from agentlint.finding import Severity
    from agentlint.output.paths import shown_path
    from agentlint.project.discovery import discover
    from agentlint.project.files import DiskFiles, OverlayFiles
    from agentlint.project.workspace import Workspace

    if os.path.lexists(path):
        raise UserError(f"{shown_path(path)} exists, and is left as it is")
    workspace = Workspace(
        HOSTS, OverlayFiles(DiskFiles(), {path: data}), config.load(path)._replace(exclude=(), finder=None)
    )
    [agent] = agents(discover(workspace, [path], kinds.AGENT).documents[0])
    if agent.namesakes:
        raise UserError(f"{shown_path(agent.namesakes[0].document.path)} already has this name")
    remarks = []
    for finding in check(workspace, [path], kinds.AGENT).findings:
        remark = f"{finding.severity}[{finding.rule}]: {finding.message}"
        if finding.help:
            remark += f"; {finding.help}"
        if finding.severity is Severity.ERROR:
            raise UserError(f"nothing was written, because the agent would not pass `check`. {remark}")
        remarks.append(remark)
    if agent.tools.inherits and not agent.tools.denied:
        remarks.append("It gets every tool. A `tools` line, or --tools, narrows that.")
    if "\\n" in description and not agent.plugin:
        remarks.append("Claude Code shows each `\\n` in a project agent's description as a line break.")
    return remarks
