"""Files in Claude Code's formats that lie where it does not look, and were written for another tool."""

import re
from itertools import accumulate

from agentlint import paths
from agentlint.claude import facts
from agentlint.project.document import Document, Excuse
from agentlint.project.files import Files

_LAYOUT = facts.load("layout")
_TOOL = "|".join(_LAYOUT["tool_names"])
# Above the definitions, since `skills/codex/` is about that tool.
_IN_TOOLS_FOLDER = rf"(?i)(?:^|/)((?:dot[-_])?(?:{_TOOL})(?:-cli)?)(?:-|/(?:.*/)?)(?:agents|commands|skills)/(?!SKILL)"
_SIGNS_OF_CLAUDE = (".claude", ".claude-plugin", ".mcp.json", "CLAUDE.md")


def another_tools(document: Document) -> Excuse | None:
    if sign := _sign(document):
        return Excuse(document, f"Claude Code would find faults in this file, but `{sign}` marks it as another tool's")
    return None


def other_manifest(files: Files, folder: str) -> str | None:
    """The file or folder in it that makes it another tool's package."""
    return next((name for name in _LAYOUT["other_manifests"] if files.entry(f"{folder}/{name}")), None)


def _sign(document: Document) -> str | None:
    files, top = document.scope.files, document.scope.boundary
    relative = paths.relative(document.path, top)
    *folders, name = relative.split("/")
    if ending := next((each for each in _LAYOUT["other_endings"] if name.endswith(each)), None):
        return str(ending)
    if any("claude" in folder.lower() for folder in folders):
        return None
    if named := re.search(_IN_TOOLS_FOLDER, relative):
        return named[1]
    above = accumulate(folders, paths.join, initial=top)
    return next(filter(None, (_package_sign(files, folder) for folder in above)), None)


def _package_sign(files: Files, folder: str) -> str | None:
    is_also_claudes = not files.entries(folder).keys().isdisjoint(_SIGNS_OF_CLAUDE)
    return None if is_also_claudes else other_manifest(files, folder)
