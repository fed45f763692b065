"""The language server, through pygls's client over stdio."""

import asyncio
import sys

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from support import agent, run, write

FINDER, SETTINGS = ".claude/agents/finder.md", ".claude/settings.json"
CARET = "‸"


class Editor:
    def __init__(self, encodings=None, workspace=None):
        self.loop, self.client = asyncio.new_event_loop(), LanguageClient("test", "1")
        self.published, self.version, self.root = asyncio.Queue(), 0, None
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))
        self.registered = asyncio.Queue()
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: self.registered.put_nowait(params))
        self.wait(self.client.start_io(sys.executable, "-m", "agentlint", "lsp", "--stdio"))
        general = types.GeneralClientCapabilities(position_encodings=encodings)
        capabilities = types.ClientCapabilities(general=general, workspace=workspace)
        self.wait(self.client.initialize_async(types.InitializeParams(capabilities)))
        self.client.initialized(types.InitializedParams())
        self.opened = set()

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, 60))

    def stop(self):
        self.wait(self.client.shutdown_async(None))
        self.client.exit(None)
        self.wait(self.client.stop())
        self.loop.close()

    def document(self, name):
        return types.TextDocumentIdentifier((self.root / name).as_uri())

    def type(self, name, text):
        """Opens or changes a file, and gives its diagnostics."""
        uri, self.version = self.document(name).uri, self.version + 1
        if name in self.opened:
            changed = types.VersionedTextDocumentIdentifier(self.version, uri)
            whole = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(changed, [whole]))
        else:
            self.opened.add(name)
            item = types.TextDocumentItem(uri, "markdown", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return self.next(name, lambda params: params.version == self.version)

    def close(self, name):
        self.opened.remove(name)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))
        return self.next(name, lambda params: params.version is None)

    def next(self, name, is_wanted):
        while True:
            params = self.wait(self.published.get())
            if params.uri == self.document(name).uri and is_wanted(params):
                return list(params.diagnostics)

    def at_caret(self, name, text):
        self.type(name, text.replace(CARET, ""))
        above = text.partition(CARET)[0].split("\n")
        return {"text_document": self.document(name), "position": types.Position(len(above) - 1, len(above[-1]))}

    def completions(self, name, text):
        items = self.wait(
            self.client.text_document_completion_async(types.CompletionParams(**self.at_caret(name, text)))
        )
        return {item.text_edit.new_text for item in items}

    def hover(self, name, text):
        found = self.wait(self.client.text_document_hover_async(types.HoverParams(**self.at_caret(name, text))))
        return found and found.contents.value

    def actions(self, name, where):
        params = types.CodeActionParams(self.document(name), where, types.CodeActionContext([]))
        return self.wait(self.client.text_document_code_action_async(params))


@pytest.fixture(scope="module")
def running():
    watches = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
    editor = Editor(workspace=types.WorkspaceClientCapabilities(did_change_watched_files=watches))
    yield editor
    editor.stop()


@pytest.fixture
def editor(running, tmp_path):
    running.root = write(tmp_path / "a project", {".git/HEAD": "", FINDER: agent()})
    yield running
    for name in list(running.opened):
        running.close(name)


def place(where):
    return where.start.line, where.start.character, where.end.character


def test_diagnostics_follow_the_unsaved_text(editor):
    (found,) = editor.type(FINDER, agent("model: sonet"))
    assert (found.code, found.severity, place(found.range)) == ("invalid-model", 1, (3, 7, 12))
    assert editor.type(FINDER, agent("model: sonnet")) == []
    assert editor.type(FINDER, agent("model: sonet"))
    assert editor.close(FINDER) == []
    assert (editor.root / FINDER).read_text() == agent()


def test_a_file_that_was_never_saved_is_checked_and_other_files_are_not(editor):
    assert [found.code for found in editor.type(".claude/agents/new.md", "Hello")] == ["no-frontmatter"]
    assert editor.type("docs/agents/guide.md", "Hello") == editor.type("src/app.py", "x = (") == []


@pytest.mark.parametrize(("encodings", "start"), [(None, 15), (["utf-8"], 17), (["utf-32"], 14)])
def test_columns_are_in_the_clients_units(tmp_path, encodings, start):
    editor = Editor(encodings)
    editor.root = tmp_path
    found = editor.type(SETTINGS, '{"env": {"A": "\u2028"},\r\n"model": "😀", "permisions": {"deny": ["Bash"]}}')
    editor.stop()
    assert [place(each.range)[:2] for each in found if "permisions" in each.message] == [(1, start)]


def test_an_edit_settles_a_finding_in_another_open_file(editor):
    other = ".claude/agents/other.md"
    editor.type(FINDER, agent())
    assert editor.type(other, agent())
    editor.type(FINDER, agent(name="renamed"))
    assert editor.next(other, lambda params: not params.diagnostics) == []


def test_the_config_applies_and_a_broken_one_is_shown(editor):
    write(editor.root, {"agentlint.toml": 'ignore = ["invalid-model"]'})
    assert editor.type(FINDER, agent("model: sonet")) == []
    write(editor.root, {"agentlint.toml": "ignor = []"})
    (found,) = editor.type(FINDER, agent())
    assert "agentlint.toml:1: `ignor` is no setting" in found.message


def test_a_quick_fix_that_would_widen_access_is_not_called_safe(editor):
    (found,) = editor.type(SETTINGS, '{"crossSessionInbound": "Accept"}')
    (action,) = editor.actions(SETTINGS, found.range)
    assert (action.is_preferred, "unsafe" in action.title) == (False, True)


def test_diagnostics_refresh_when_the_config_is_deleted(editor):
    (registration,) = editor.wait(editor.registered.get()).registrations
    assert registration.method == types.WORKSPACE_DID_CHANGE_WATCHED_FILES
    write(editor.root, {"agentlint.toml": 'ignore = ["invalid-model"]'})
    assert editor.type(FINDER, agent("model: sonet")) == []
    (editor.root / "agentlint.toml").unlink()
    event = types.FileEvent(editor.document("agentlint.toml").uri, types.FileChangeType.Deleted)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert [found.code for found in editor.next(FINDER, lambda params: params.diagnostics)] == ["invalid-model"]


@pytest.mark.parametrize(
    ("line", "edit", "is_safe"),
    [("allowed-tools: Read", ((3, 0, 13), "tools"), True), ("tools: Read, Grpe", ((3, 13, 17), "Grep"), False)],
)
def test_quick_fixes(editor, line, edit, is_safe):
    (found,) = editor.type(FINDER, agent(line))
    (action,) = editor.actions(FINDER, found.range)
    assert [(place(each.range), each.new_text) for each in action.edit.changes[editor.document(FINDER).uri]] == [edit]
    assert (action.is_preferred, "unsafe" not in action.title) == (is_safe, is_safe)
    assert not editor.actions(FINDER, types.Range(types.Position(1, 0), types.Position(1, 0)))


@pytest.mark.parametrize(
    ("name", "text", "offered", "absent"),
    [
        (FINDER, agent("max‸"), "maxTurns", "Read"),
        (FINDER, agent("tools: Read, Gr‸"), "Grep", "maxTurns"),
        (FINDER, agent("tools:", "- ‸"), "Grep", "maxTurns"),
        (FINDER, agent("model: ‸"), "haiku", "Read"),
        (FINDER, agent("permissionMode: ‸"), "plan", "haiku"),
        (FINDER, agent("hooks:", "  Pre‸"), "PreToolUse", "tools"),
        (FINDER, agent("hooks:", "  PreToolUse:", "    - matcher: Edit|‸"), "Write", "startup"),
        (
            FINDER,
            agent("hooks:", "  Stop:", "    - hooks:", "        - type: command", "          ‸"),
            "timeout",
            "Stop",
        ),
        (".claude/skills/s/SKILL.md", "---\nallowed-tools: ‸", "Bash", "name"),
        (SETTINGS, '{"env": {"a": "}"}, "perm‸', "permissions", "allow"),
        (SETTINGS, '{"permissions": {"deny": ["Read", ‸', '"Bash"', "Bash"),
        (SETTINGS, '{"hooks": {"SessionStart": [{"matcher": "‸"}]}}', "startup", "Bash"),
        (SETTINGS, '{"disableAllHooks": ‸}', "true", '"true"'),
        (".mcp.json", '{"mcpServers": {"db": {"type": "‸"}}}', "http", "command"),
    ],
    ids=lambda value: value[-20:],
)
def test_completion(editor, name, text, offered, absent):
    assert {offered, absent} & editor.completions(name, text) == {offered}


@pytest.mark.parametrize("text", [agent(body="tools: ‸"), agent("# tools: ‸"), "‸"])
def test_nothing_is_offered_in_the_prompt_or_a_comment(editor, text):
    assert editor.completions(FINDER, text) == set()


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        (FINDER, agent("mem‸ory: user"), "Takes `user`, `project` or `local`"),
        (FINDER, agent("tools: Read, Ba‸sh"), "runs commands"),
        (FINDER, agent("model: hai‸ku"), "alias"),
        (SETTINGS, '{"hooks": {"Pre‸ToolUse": []}}', "Before a tool call"),
    ],
)
def test_hover(editor, name, text, words):
    assert words in editor.hover(name, text)


def test_a_misplaced_file_has_no_words(editor):
    assert not editor.hover(".claude/agent/finder.md", agent("too‸ls: Read"))


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    result = run("lsp")
    assert result.exit_code == 2
    assert "pip install '.[lsp]'" in result.stderr
