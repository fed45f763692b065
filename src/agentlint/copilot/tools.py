"""What each name in `tools` gives in Copilot CLI."""

SHELL, FILES, SEARCH = ("bash",), ("create", "edit"), ("grep", "glob")
OWN = ("bash", "create", "edit", "task", "web_fetch", "web_search", "view", "grep", "glob", "update_todo")
"""The mightiest first. A shell and `task` bring their helpers. Those for the web are only documented."""
DOCUMENTED = ("read", "search", "edit", "execute", "agent", "web", "todo")

_NAMES = {
    SHELL: "execute shell bash runCommands runInTerminal",
    FILES: "edit write MultiEdit NotebookEdit",
    ("create",): "create createFile createDirectory",
    ("edit",): "editFiles",
    ("task",): "agent custom-agent Task runSubagent",
    ("web_fetch", "web_search"): "web",
    ("web_fetch",): "WebFetch fetch web_fetch",
    ("web_search",): "WebSearch web_search",
    ("view",): "read view readFile NotebookRead read_file",
    SEARCH: "search codebase",
    ("grep",): "grep textSearch grep_search",
    ("glob",): "glob fileSearch file_search",
    ("update_todo",): "todo todos TodoWrite update_todo",
}
_GIVES = {name.lower(): tools for tools, names in _NAMES.items() for name in names.split()}
SPELLINGS = [name for names in _NAMES.values() for name in names.split()]

_HELPERS = """
    read_bash write_bash stop_bash list_bash read_agent list_agents write_agent skill sql session_store_sql ask_user
    apply_patch tool_search_tool fetch_copilot_cli_documentation report_intent store_memory lsp powershell rg
"""
_OF_THE_EDITOR = """
    vscode browser changes problems usages runTests runTasks runNotebooks testFailure findTestFiles searchResults
    terminalLastCommand terminalSelection getTerminalOutput githubRepo openSimpleBrowser extensions vscodeAPI new
    think memory listDirectory editNotebook askQuestions runTask runCell createAndRunTask getTaskOutput
    run_in_terminal get_terminal_output get_errors list_dir semantic_search create_file replace_string_in_file
    insert_edit_into_file multi_replace_string_in_file fetch_webpage manage_todo_list get_changed_files show_content
    open_file validate_cves run_subagent list_code_usages
"""
_OTHERS = set(f"{_HELPERS} {_OF_THE_EDITOR}".lower().split())
EDITOR_GROUPS = ("read", "search", "edit", "execute", "agent", "web", "vscode", "browser", "runCommands", "runTasks")


def given_by(name: str) -> tuple[str, ...]:
    """Letter case and a group before a slash do not matter."""
    return _GIVES.get(name.rpartition("/")[2].lower(), ())


def works_elsewhere(name: str) -> bool:
    """Whether it is a helper that is rarely listed, or a tool of an editor or of a server."""
    return name.lower() in _OTHERS or "/" in name or name.lower().startswith("mcp_")
