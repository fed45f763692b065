"""What `--user` adds to `check`: the user's files, the layers around the project, and a line for each plugin."""

from collections import Counter

from agentlint import paths
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.session.session import whole_session
from agentlint.claude.user.places import user_places
from agentlint.engine.run import Outcome, check_documents
from agentlint.finding import Finding, Severity, code, count, series
from agentlint.output.paths import shown_path
from agentlint.project.workspace import Workspace


def user_targets(workspace: Workspace, targets: list[str], *, are_named: bool) -> list[str]:
    """With the user's own files. Of a working directory that holds the home folder, only `.claude` is walked."""
    places = user_places(workspace)
    if not are_named and paths.is_within(workspace.home, targets[0]):
        targets = [f"{targets[0]}/.claude"] if workspace.files.entry(f"{targets[0]}/.claude") else []
    return [*targets, *(path for path in (places.folder, places.state_file) if workspace.files.entry(path))]


def other_layers(workspace: Workspace, checked: set[str]) -> list[Outcome]:
    """The findings in what the session loads beyond the files that were checked. None of it is fixed."""
    session = whole_session(workspace)
    every_plugin = (scope for scope in session.scopes if isinstance(scope, Plugin))
    plugins = [one for one in every_plugin if checked.isdisjoint(each.real_path for each in one.documents)]
    folders = [scope for scope in session.scopes[1:] if not scope.is_plugin and not scope.is_home]
    around = [
        *(file.document for file in session.settings.files),
        *(each for one in folders for each in one.documents if each.kind.has_header),
    ]
    outer = check_documents(workspace, [document for document in around if document.real_path not in checked])
    installed = check_documents(workspace, [document for plugin in plugins for document in plugin.documents])
    lines = [line for plugin in plugins if (line := _one_line(plugin, installed.findings))]
    return [
        outer._replace(findings=[each._replace(fix=None) for each in outer.findings]),
        installed._replace(findings=lines),
    ]


def _one_line(plugin: Plugin, findings: list[Finding]) -> Finding | None:
    """Another author's faults are not the user's to mend, so the worst one stands for them all, as an info."""
    own = [
        each for each in findings if paths.is_within(each.place.path, plugin.root) and each.severity != Severity.INFO
    ]
    if not own:
        return None
    worst = min(own, key=lambda each: each.severity != Severity.ERROR)
    totals = Counter(each.severity for each in own)
    faults = series(count(totals[severity], severity.value) for severity in Severity if totals[severity])
    message = f"the installed plugin {code(plugin.name)} has {faults}; the first: {worst.message}"
    remedy = f"`agentlint check {shown_path(plugin.root)}` lists them for its author"
    return worst._replace(severity=Severity.INFO, message=message, help=remedy, fix=None)
