"""Which files a scope's prompts and scripts name by their path, and so read without Claude Code's help."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import kinds
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.files import FILE
from agentlint.project.scope import Scope

_PATH = r"(?<![\w./-])[\w./-]{1,300}\.(?:md|mdx|mdc|markdown|txt|json|ya?ml|toml)\b"
_CATEGORY = r"skills/[\w-]{1,100}"
_BLANK = r"(?:\*\*?|[{<\[][\w -]{1,40}[}>\]])"
_ANY_CATEGORY = rf"skills/{_BLANK}/{_BLANK}/SKILL\.md"
_INSTRUCTIONS = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
_SCRIPT_ENDINGS = (".sh", ".py", ".js", ".mjs", ".cjs", ".ts")
_RUNS_HEADLESS = (
    r"(?<![\w./-])claude(?=\s)(?:[^\n]|\\\r?\n){0,300}?\s(?:-p|--print)\b|anthropics/claude-code(?:-base)?-action"
)
_LEVELS_SEARCHED = 4


def reader_of(document: Document) -> str | None:
    """The path of a prompt or script that names the document. A README does not count: only people read that."""
    named = _named_paths(document.scope)
    steps = document.path.split("/")
    forms = ["/".join(steps[-2:]), document.path]
    if document.name == "SKILL.md":
        forms += ("/".join(steps[-4:-2]), "/".join((*steps[-4:-3], "*")))  # A prompt may pick from whole categories.
    return next((named[form] for form in forms if form in named), None)


@kept
def _named_paths(scope: Scope) -> dict[str, str]:
    """Each file that is named, as `folder/file` and as seen from the namer, with one file that names it."""
    found: dict[str, str] = {}
    for path, text in _texts(scope):
        if re.search(_ANY_CATEGORY, text):
            found.setdefault("skills/*", path)
        for named in {*re.findall(_PATH, text), *re.findall(_CATEGORY, text)}:
            found.setdefault("/".join(named.split("/")[-2:]), path)
            found.setdefault(paths.join(paths.parent(path), named), path)
    return found


def _texts(scope: Scope) -> Iterator[tuple[str, str]]:
    folders = set()
    for document in scope.documents:
        if document.kind.is_prompt or document.kind.may_name_scripts:
            if document.root or document.kind is not kinds.AGENT:
                yield document.path, document.source.text
        else:
            folders.add(paths.parent(document.path))
    others = [path for place in _INSTRUCTIONS if (path := scope.locate(place))]
    for folder in sorted(folders):
        entries = sorted(scope.files.entries(folder).items())
        others += (f"{folder}/{name}" for name, kind in entries if kind == FILE and name.endswith(_SCRIPT_ENDINGS))
    for path in others:
        if source := scope.read(path):
            yield path, source.text
    for path in _jobs(scope):
        if (source := scope.read(path)) and re.search(_RUNS_HEADLESS, source.text):
            yield path, source.text


def _jobs(scope: Scope) -> Iterator[str]:
    """The shell scripts and workflows, any of which may start Claude Code with a file as its instructions."""

    def is_passed_over(folder: str) -> bool:
        steps = folder.removeprefix(scope.root).split("/")[1:]
        is_hidden = bool(steps) and steps[-1].startswith(".") and steps[-1] not in (".claude", ".github")
        return is_hidden or len(steps) > _LEVELS_SEARCHED or scope.workspace.is_ignored(f"{folder}/")

    for path in () if scope.is_home else scope.below(scope.root, is_passed_over):
        if path.endswith(".sh") or (path.endswith((".yml", ".yaml")) and "/.github/workflows/" in path):
            yield path
