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
_INSTRUCTIONS = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
_SCRIPT_ENDINGS = (".sh", ".py", ".js", ".mjs", ".cjs", ".ts")


def reader_of(document: Document) -> str | None:
    """The path of a prompt or script that names the document. A README does not count: only people read that."""
    named = _named_paths(document.scope)
    steps = document.path.split("/")
    forms = ["/".join(steps[-2:]), document.path]
    if document.name == "SKILL.md":
        forms.append("/".join(steps[-4:-2]))  # A prompt may pick from a whole category.
    return next((named[form] for form in forms if form in named), None)


@kept
def _named_paths(scope: Scope) -> dict[str, str]:
    """Each file that is named, as `folder/file` and as seen from the namer, with one file that names it."""
    found: dict[str, str] = {}
    for path, text in _texts(scope):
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
