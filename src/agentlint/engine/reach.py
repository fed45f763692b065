"""Whether a policy reaches what it is meant for. A gate that checks nothing must not pass."""

from collections import deque
from collections.abc import Iterator

from agentlint import UserError, paths
from agentlint.config import Patterns, Policy
from agentlint.config.setting import Setting
from agentlint.engine.document import check_document
from agentlint.engine.findings import finding
from agentlint.engine.selection import Selection
from agentlint.finding import Finding
from agentlint.project import git
from agentlint.project.document import Document
from agentlint.project.files import FOLDER, LINK
from agentlint.project.workspace import Workspace
from agentlint.rules.policy import NEVER_ACCEPTED
from agentlint.rules.policy.gaps import HiddenSetting, IdlePattern
from agentlint.rules.registry import rules_in


def unreached(workspace: Workspace, targets: list[str], found: list[Document]) -> list[Finding]:
    """The policy's findings beyond the documents that were found: in the configuration, and in overlooked folders."""
    selection = Selection(workspace.config)
    results = [check_document(document, selection) for document in _overlooked(workspace, targets, found)]
    if crash := next((result.crash for result in results if result.crash), None):
        raise UserError(f"a bug in agentlint kept it from checking {crash}")
    breaches = [each for result in results for each in result.findings if each.breaches or each.rule in NEVER_ACCEPTED]
    return [*_in_configuration(workspace, targets[0], selection), *breaches]


def _overlooked(workspace: Workspace, targets: list[str], found: list[Document]) -> Iterator[Document]:
    """The walk passes over hidden and ignored folders. What is committed there reaches every clone all the same."""
    config, seen = workspace.config, {document.real_path for document in found}
    markers = {name for host in workspace.hosts for name in host.markers}
    for target in targets if config.policies else ():
        for folder in _marked_folders(target, markers) if workspace.files.kind(target) == FOLDER else ():
            for scope in workspace.scopes_at(folder) if config.at(folder) is config else ():
                yield from (
                    each for each in scope.documents if each.real_path not in seen and not config.excludes(each.path)
                )


def _marked_folders(target: str, markers: set[str]) -> list[str]:
    try:
        tracked = [] if git.root_of(target) is None else git.tracked(target)
    except UserError:  # git is not installed, or does not answer.
        return []
    steps = (path.split("/") for path in tracked)
    return sorted({"/".join([target, *path[:at]]) for path in steps for at, name in enumerate(path) if name in markers})


def _in_configuration(workspace: Workspace, target: str, selection: Selection) -> Iterator[Finding]:
    """They stand whichever of the repository's files are named."""
    config = workspace.config
    subjects: list[object] = [HiddenSetting(config.hidden)] if config.hidden else []
    for policy in config.policies:
        if policy.paths and policy.own_paths:
            root = _root(workspace, target, policy.paths.folder)
            idle = _idle_patterns(workspace, root, policy, policy.paths)
            subjects += [IdlePattern(each, policy.paths.folder, policy.paths.folder == root) for each in idle]
    for declared in rules_in([IdlePattern.__module__]):
        for subject in subjects:
            if isinstance(subject, declared.visits) and (rule := selection.choose(declared)):
                yield from (finding(rule, problem) for problem in rule.check(subject))


def _root(workspace: Workspace, target: str, folder: str) -> str:
    """The repository that is being checked. Without git, the nearest thing to it."""
    if (root := git.root_of(target)) is not None:
        return root
    if paths.is_within(target, folder):
        return folder
    start = target if workspace.files.kind(target) == FOLDER else paths.parent(target)
    return workspace.context(start).repository or start


def _idle_patterns(workspace: Workspace, root: str, policy: Policy, whole: Patterns) -> list[Setting]:
    pairs = zip(policy.own_paths, whole.written, strict=True)
    idle = [(setting, Patterns(whole.folder, [pattern])) for setting, pattern in pairs if not pattern.startswith("!")]
    if not idle:  # Exceptions alone cover nothing.
        return list(policy.own_paths[:1])
    if paths.is_within(root, whole.folder) or paths.is_within(whole.folder, root):
        for path in _files_below(workspace, root, max(root, whole.folder, key=len)):
            if any(own.cover(path) for _, own in idle) and whole.cover(path) and not workspace.config.excludes(path):
                idle = [(setting, own) for setting, own in idle if not own.cover(path)]
                if not idle:
                    break
    return [setting for setting, _ in idle]


def _files_below(workspace: Workspace, root: str, start: str) -> Iterator[str]:
    """The nearest first, so that a sound pattern costs little. A path leads through one link at most."""
    files, pending = workspace.files, deque([(start, False)])
    while pending:
        folder, is_linked = pending.popleft()
        for name, kind in files.entries(folder).items():
            path = f"{folder}/{name}"
            if kind == FOLDER and name not in (".git", "node_modules"):
                pending.append((path, is_linked))
            elif kind == LINK and files.kind(path) == FOLDER and paths.is_within(files.real(path), files.real(root)):
                if not is_linked:
                    pending.append((path, True))
            elif kind != FOLDER:
                yield path
