"""The settings that keep an instruction file out: `claudeMdExcludes`, and deny rules for `Read`."""

import re
from typing import TYPE_CHECKING, NamedTuple

from agentlint.claude.instructions.globs import expand_braces, matches
from agentlint.finding import code
from agentlint.project.scope import Scope
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from agentlint.claude.settings.merged import MergedSettings


class Bar(NamedTuple):
    """Why a file is kept out. `denial` is the deny rule, if it is one."""

    reason: str
    denial: Node | None = None


def excludes(pattern: str, path: str) -> bool:
    """Whether an item of `claudeMdExcludes` matches an absolute path."""
    if pattern.startswith("!"):
        return not excludes(pattern.lstrip("!"), path)
    braced = re.sub(r"@?\(([^()|]*\|[^()]*)\)", lambda group: "{" + group[1].replace("|", ",") + "}", pattern)
    return any(matches(each.split("/"), path.split("/")) for each in expand_braces(braced.replace("[^", "[!")))


class Bars:
    """Those of one session."""

    def __init__(self, project: Scope, settings: "MergedSettings | None") -> None:
        self._project = project
        lists = settings.values("claudeMdExcludes") if settings else []
        self._excludes = [item.text for each in lists for item in each.items if item.text]
        rules = settings.rules if settings else []
        self._denials = [entry for entry in rules if entry.effect == "deny" and entry.rule.name == "Read"]

    def against(self, path: str) -> Bar | None:
        if pattern := next((each for each in self._excludes if excludes(each, path)), None):
            return Bar(f"{code(pattern)} in `claudeMdExcludes` matches it")
        if not self._denials:
            return None
        from agentlint.claude.permissions.paths import path_rules
        from agentlint.claude.permissions.policy import PermissionState

        project = self._project
        state = PermissionState(self._denials, project.root, project.workspace.home, follow_links=project.files.real)
        whole = (entry for entry in self._denials if entry.rule.is_whole_tool)
        entry = next(whole, None) or next(path_rules(state, "Read", "deny", path), None)
        return entry and Bar(f"the {entry} covers it", entry.node)
