"""One file that someone is editing, as the hook and the language server meet it."""

from agentlint.config import Config
from agentlint.project import paths
from agentlint.project.discovery import discover
from agentlint.project.document import Document
from agentlint.project.files import Files
from agentlint.project.workspace import Workspace
from agentlint.syntax.globs import Paths


def document_at(files: Files, path: str) -> Document | None:
    """What a walk takes the file for. Naming a Markdown file makes it a definition, but editing one does not."""
    named = [each for each in discover(Workspace(files), [path]).documents if each.counts]
    if named and named[0].scope.is_collection:
        folder = paths.parent(path)
        flat = Workspace(files, Config(exclude=(Paths(folder, ["*/"]),)))
        named = [each for each in discover(flat, [folder]).documents if each.path == path and each.counts]
    return named[0] if named else None
