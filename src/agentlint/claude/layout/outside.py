"""The files outside a plugin's folder that its own files name. They are missing once it is installed from git."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.source import Source, Span

_PATH = r"(?P<path>[\w./@-]{1,300})"
_FROM_PLUGIN = rf'\$\{{?CLAUDE_PLUGIN_ROOT\}}?\\?"?/{_PATH}'
_FROM_OWN_FOLDER = (
    r"""(?:\$\{?(?:CLAUDE_SKILL_DIR|SCRIPT_DIR)\}?"?/|\$\(dirname "?\$(?:0|\{BASH_SOURCE\[0\]\})"?\)"?/"""
    rf"""|(?:\brequire\(|\bfrom )["'](?=\.\./)){_PATH}"""
)
_FROM_SKILL = rf'\$\{{CLAUDE_SKILL_DIR\}}\\?"?/{_PATH}'


def paths_outside(document: Document) -> Iterator[tuple[Span, str]]:
    """Each such path in a plugin's document or in a script that its JSON names, with where it leads."""
    scope, source = document.scope, document.source
    yield from _leaving(scope, source, _FROM_SKILL)
    if document.kind.syntax == "json":
        for named in dict.fromkeys(re.findall(_FROM_PLUGIN, source.text)):
            path = paths.join(scope.root, named)
            if paths.is_within(path, scope.root) and not path.endswith(".md") and (script := scope.read(path)):
                yield from _leaving(scope, script, _FROM_OWN_FOLDER)


def _leaving(scope: Scope, source: Source, from_own_folder: str) -> Iterator[tuple[Span, str]]:
    if "../" not in source.text:
        return
    seen = set()
    for start, pattern in ((scope.root, _FROM_PLUGIN), (paths.parent(source.path), from_own_folder)):
        for match in re.finditer(pattern, source.text):
            target = paths.join(start, re.sub(r"(?<=\w)\.+$", "", match["path"]))
            is_outside = not paths.is_within(target, scope.root) and not paths.is_within(scope.root, target)
            if is_outside and target not in seen and scope.may_read(target) and _exists(scope, target):
                seen.add(target)
                yield Span(source, *match.span("path")), target


def _exists(scope: Scope, path: str) -> bool:
    """What is not there in place either is meant for the installed layout, or is another rule's finding."""
    return bool(scope.files.entry(path) or scope.files.entry(f"{path}.js"))
