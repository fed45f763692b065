"""One file that someone is editing, as the hook and the language server meet it."""

from agentlint import UserError, paths
from agentlint.config import Config, load
from agentlint.engine import baseline
from agentlint.engine.document import check_document
from agentlint.engine.relevance import may_hold_import
from agentlint.engine.run import Outcome, check, merge
from agentlint.engine.selection import Selection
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
    found = (each for each in discover(Workspace(HOSTS, files), [path]).documents if each.counts)
    document = max(found, key=lambda each: each.scope.is_collection, default=None)  # A guess must bear a second look.
    if not document or not document.scope.is_collection:
        return document
    folder = paths.parent(path)
    flat = Workspace(HOSTS, files, Config(exclude=(Paths(folder, ["*/"]),)))
    same = (each for each in discover(flat, [folder]).documents if each.path == path and each.kind is document.kind)
    return document if any(each.has_its_shape for each in same) else None


def check_file(files: Files, path: str) -> list[Finding]:
    """What `check` would report in it, after the configuration and the baseline."""
    if not files.entry(path):
        return []
    config = load(path)
    workspace = Workspace(HOSTS, files, config)
    if path.endswith(".md") and not document_at(files, path):
        outcome = _through_others(workspace, path)
    else:
        outcome = check(workspace, [path])
    if outcome.crashes:
        raise UserError(f"a bug in agentlint kept it from checking {outcome.crashes[0]}")
    findings = baseline.sift(outcome, config, [path]).findings
    return [each for each in findings if each.rule not in ABOUT_CONFIGURATION]


def _through_others(workspace: Workspace, path: str) -> Outcome:
    """What a walk reports in Markdown that is no definition: as a near miss, or as a file that another imports."""
    documents = [each for each in discover(workspace, [path]).documents if not each.scope.is_collection]
    source = workspace.source(path)
    if source and may_hold_import(source.data) and not workspace.config.excludes(path):
        folder = paths.parent(path)
        around = discover(workspace, [workspace.context(folder).repository or folder]).documents
        documents += (each for each in around if each.kind.may_import)
    selection = Selection(workspace.config)
    results = [check_document(document, selection) for document in documents]
    findings = [each for result in results for each in result.findings if each.place.path == path]
    crashes = [result.crash for result in results if result.crash]
    return merge([Outcome(findings, {workspace.files.real(path)}, crashes, set(), [workspace.config])], workspace.files)
