"""Stand-ins for a tool's result, in its real shape. The call is never made, so they hold no real output."""

from typing import Any

from agentlint.claude.trace.tool_use import ToolUse


def response_to(use: ToolUse) -> Any:
    given, path = use.input, use.input.get("file_path")
    if use.tool.startswith("mcp__"):
        return [{"type": "text", "text": ""}]
    unchanged: dict[str, Any] = {"structuredPatch": [], "originalFile": None, "userModified": False}
    strings = {"oldString": given.get("old_string"), "newString": given.get("new_string")}
    file = {"filePath": path, "content": "", "numLines": 0, "startLine": 1, "totalLines": 0}
    nothing_found = {"filenames": [], "numFiles": 0}
    responses: dict[str, dict[str, Any]] = {
        "Bash": {"stdout": "", "stderr": "", "interrupted": False, "isImage": False, "noOutputExpected": False},
        "Read": {"type": "text", "file": file},
        "Write": {"type": "create", "filePath": path, "content": given.get("content"), **unchanged},
        "Edit": {"filePath": path, **strings, **unchanged, "originalFile": "", "replaceAll": given.get("replace_all")},
        "Glob": {**nothing_found, "durationMs": 1, "truncated": False, "totalMatches": 0, "countIsComplete": True},
        "Grep": {"mode": "files_with_matches", **nothing_found, "totalFiles": 0},
        "Skill": {"success": True, "commandName": given.get("skill")},
        "Agent": {
            "status": "completed",
            "prompt": given.get("prompt"),
            "agentId": "a" + "0" * 16,
            "agentType": given.get("subagent_type", "general-purpose"),
            "toolsUsed": [],
            "content": [{"type": "text", "text": "Done."}],
        },
    }
    return responses.get(use.tool, {})
