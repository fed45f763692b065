"""The protocol's requests and notifications. Open files stand in for those on the disk."""

import asyncio
import gc
import json
from contextlib import suppress

from lsprotocol import types
from pygls import uris
from pygls.lsp.server import LanguageServer

from agentlint import UserError, __version__, config, paths
from agentlint.engine.relevance import may_matter
from agentlint.engine.single import check_file, document_at
from agentlint.hosts import all_rules
from agentlint.lsp import cursor, findings
from agentlint.lsp.buffer import Buffer
from agentlint.lsp.vocabulary import Suggestion, words
from agentlint.project.files import DiskFiles, Files, OverlayFiles
from agentlint.project.host import Known
from agentlint.project.kinds import STRAY

_PAUSE = 0.3
"""Seconds without an edit, after which the other open files are checked again."""


class EditorServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__("agentlint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.buffers: dict[str, Buffer] = {}
        self._waiting: asyncio.TimerHandle | None = None

    def files(self) -> Files:
        """A fresh look each time, so nothing that changed on the disk is missed."""
        return OverlayFiles(DiskFiles(), {each.source.path: each.source.data for each in self.buffers.values()})

    def take(self, uri: str, version: int) -> None:
        if uri.startswith("file:") and (path := uris.to_fs_path(uri)):
            text = self.workspace.get_text_document(uri).source
            self.buffers[uri] = Buffer(uri, paths.absolute(path), text, version, self.workspace.position_codec)
            self.publish(self.buffers[uri])
            self.revisit(but=uri)

    def publish(self, buffer: Buffer) -> None:
        path = buffer.source.path
        try:
            buffer.findings = check_file(self.files(), path) if path.endswith(".md") or may_matter(path) else []
            shown = [findings.diagnostic(finding, buffer) for finding in buffer.findings]
        except (UserError, OSError) as error:
            buffer.findings, shown = [], [findings.failure(str(error), buffer)]
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(buffer.uri, shown, buffer.version))

    def revisit(self, but: str | None = None) -> None:
        """A change in one file can raise or settle a finding in another."""
        if self._waiting:
            self._waiting.cancel()
        self._next([uri for uri in self.buffers if uri != but], _PAUSE)

    def _next(self, waiting: list[str], delay: float) -> None:
        """One file a turn, so that an edit never waits for them all."""

        def step() -> None:
            self.publish(self.buffers[waiting.pop()])
            self._next(waiting, 0)

        self._waiting = asyncio.get_running_loop().call_later(delay, step) if waiting else None

    def words_at(self, uri: str, position: types.Position) -> tuple[cursor.Cursor, dict[str, Suggestion]] | None:
        buffer = self.buffers.get(uri)
        document = buffer and document_at(self.files(), buffer.source.path)
        if not buffer or not document or document.kind is STRAY:
            return None
        locate = {"frontmatter": cursor.in_header, "toml": cursor.in_toml}.get(document.kind.syntax, cursor.in_json)
        known: Known = {}
        with suppress(UserError):  # The diagnostics show it.
            known = config.load(buffer.source.path).known
        found = locate(buffer.source, buffer.offset(position))
        host = document.scope.workspace.host_of(document.kind)
        return found and (found, words(host, document.kind, found, known))


server = EditorServer()


@server.feature(types.INITIALIZED)
def watch(params: types.InitializedParams) -> None:
    """A client reports changes on the disk only if it is asked to. A finding can hang on any file, such as a script."""
    workspace = server.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([registration]))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    server.take(params.text_document.uri, params.text_document.version)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def written(params: types.DidSaveTextDocumentParams | types.DidChangeWatchedFilesParams) -> None:
    server.revisit()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    if server.buffers.pop(params.text_document.uri, None):
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))
        server.revisit()


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    buffer = server.buffers.get(params.text_document.uri)
    with suppress(UserError, OSError):  # The next diagnostics show it.
        return list(findings.quick_fixes(buffer, params.range, server.files())) if buffer else []
    return []


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    if not (found := server.words_at(params.text_document.uri, params.position)):
        return None
    span, offered = found[0].word, found[1]
    if not (word := offered.get(span.text)) or not word.meaning:
        return None
    return types.Hover(_markdown(word.meaning), server.buffers[params.text_document.uri].range(span.start, span.end))


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=['"', " ", "|"]))
def completion(params: types.CompletionParams) -> list[types.CompletionItem]:
    if not (found := server.words_at(params.text_document.uri, params.position)):
        return []
    place, offered = found
    replaced = server.buffers[params.text_document.uri].range(place.word.start, place.word.end)
    return [
        types.CompletionItem(
            label=word.text,
            kind=types.CompletionItemKind.Property if word.is_key else types.CompletionItemKind.Value,
            documentation=_markdown(word.meaning),
            text_edit=types.TextEdit(
                replaced, json.dumps(word.text) if place.is_bare_json and word.is_string else word.text
            ),
        )
        for word in offered.values()
    ]


def _markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)


def serve() -> None:
    all_rules()
    gc.freeze()  # A full collection would walk the protocol's thousands of classes in the middle of an edit.
    server.start_io()
