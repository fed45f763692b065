"""`~/.claude.json`. It holds sign-in data and keys, so only names ever leave this module, and never a line of it."""

import json
import os
import re
from functools import cached_property
from typing import Any

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.user.places import main_checkout, user_places, usual_places
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.project.workspace import Workspace
from agentlint.source import Source, Span
from agentlint.syntax.node import MISSING, Cause, Fault, Node, Tree

MAX_BYTES = 256 * 1024 * 1024
"""Claude Code's histories make the file far larger than any that people write."""


class UserState:
    """`root` is a false node if there is no file, or if it does not parse. Its nodes have no positions."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace = workspace
        self.path = path
        self.broken_line: int | None = None
        """Where the file stops being JSON."""
        self._data = b""
        self.root = Tree(Source(path, b""), self._parse(), is_json=True).root

    def _parse(self) -> Any:
        try:
            if not os.path.isfile(self.path) or os.path.getsize(self.path) > MAX_BYTES:
                return MISSING
            with open(self.path, "rb") as file:
                self._data = file.read()
            return json.loads(self._data)
        except OSError:
            return MISSING
        except (ValueError, RecursionError) as error:
            self.broken_line = getattr(error, "lineno", 1)
            return MISSING

    def project(self, folder: str) -> Node:
        """What is kept for a session that starts in a folder."""
        return self.root["projects"][main_checkout(self.workspace, folder)]

    def trusts(self, folder: str) -> bool:
        entries = (self.project(folder), *(self.root["projects"][each] for each in paths.upwards(folder)))
        return any(entry["hasTrustDialogAccepted"].value is True for entry in entries)

    def key_span(self, node: Node) -> Span:
        """Where a node's key stands, in a stand-in for the file that holds nothing but that key."""
        text, start = self._text, 0
        for depth, key in enumerate((step for step in node.pointer if isinstance(step, str)), 1):
            written = re.escape(json.dumps(key, ensure_ascii=False)) + r"\s*:"
            # Claude Code indents by two, which tells a key from its namesakes deeper down.
            for pattern in (rf"(?<=\n{'  ' * depth}){written}", written):
                if match := re.compile(pattern).search(text, start):
                    start = match.start()
                    break
        column = start - text.rfind("\n", 0, start) - 1
        return self.blank_line(text.count("\n", 0, start) + 1, " " * min(column, 80), json.dumps(node.key))

    def blank_line(self, line: int, indent: str = "", word: str = "") -> Span:
        before = "\n" * (line - 1) + indent
        return Span(
            Source(self.path, f"{before}{word}: …".encode() if word else before.encode()),
            len(before),
            len(before) + len(word),
        )

    @cached_property
    def _text(self) -> str:
        return Source(self.path, self._data).text


class StateDocument(Document):
    """The file as `check` meets it: with no text, so that no rule and no report can quote it."""

    def __init__(self, scope: Scope, path: str) -> None:
        super().__init__(kinds.USER_STATE, path, scope)

    @cached_property
    def state(self) -> UserState:
        workspace = self.scope.workspace
        is_the_sessions = workspace.session_folder is not None and self.path == user_places(workspace).state_file
        return user_state(workspace) if is_the_sessions else UserState(workspace, self.path)

    @cached_property
    def _opened(self) -> tuple[Source, Fault | None]:
        line = self.state.broken_line
        fault = Fault(Cause.JSON, self.state.blank_line(line), "this line is not JSON", "mend it") if line else None
        return Source(self.path, b""), fault


def state_document(scope: Scope, path: str) -> list[StateDocument]:
    """The document for a named file, if that is where the user's state lies."""
    usual = usual_places(scope.workspace.home)
    return [StateDocument(scope, path)] if path in (usual.state_file, f"{usual.folder}/.config.json") else []


@kept
def user_state(workspace: Workspace) -> UserState:
    return UserState(workspace, user_places(workspace).state_file)
