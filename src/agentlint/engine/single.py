"""One file that someone is editing, as the hook and the language server meet it."""

from agentlint import UserError, paths
from agentlint.config import Config, load
from agentlint.engine import baseline
from agentlint.engine.run import check
from agentlint.finding import Finding
from agentlint.hosts import HOSTS
from agentlint.project.discovery import discover
from agentlint.project.document import Document
from agentlint.project.files import Files
from agentlint.project.workspace import Workspace
from agentlint.rules.policy import ABOUT_CONFIGURATION
from agentlint.syntax.globs import Paths


def document_at(files: Files, path: str) -> Document | None:
    """What a walk takes the file for. Naming a Markdown file makes it a definition, but editing one does not."""
    document = next((each for each in discover(Workspace(HOSTS, files), [path]).documents if each.counts), None)
    if not document or not document.scope.is_collection:
        return document
    folder = paths.parent(path)
    flat = Workspace(HOSTS, files, Config(exclude=(Paths(folder, ["*/"]),)))
    return (
        document
        if any(each.path == path and each.has_its_shape for each in discover(flat, [folder]).documents)
        else None
    )


def check_file(files: Files, path: str) -> list[Finding]:
    """What `check` would report in it, after the configuration and the baseline."""
    if not files.entry(path) or (path.endswith(".md") and not document_at(files, path)):
        return []
    config = load(path)
    outcome = check(Workspace(HOSTS, files, config), [path])
    if outcome.crashes:
        raise UserError(f"a bug in agentlint kept it from checking {outcome.crashes[0]}")
    findings = baseline.sift(outcome, config, [path]).findings
    return [each for each in findings if each.rule not in ABOUT_CONFIGURATION]
