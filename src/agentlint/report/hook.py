"""What `agentlint hook` hands back to Claude."""

from collections.abc import Sequence

from agentlint.finding import Finding, count
from agentlint.output.json import dump
from agentlint.output.paths import shown_path
from agentlint.report import with_help
from agentlint.source import printable

_BUDGET = 8_000  # Past 10,000 characters, Claude Code puts the text in a file and shows a preview.


def hook_reply(path: str, findings: Sequence[Finding]) -> str:
    """It states facts, since text that reads like orders can be taken for an injection."""
    lines = [f"agentlint checked {printable(shown_path(path))} after this edit: {count(len(findings), 'finding')}."]
    size = 0
    for shown, finding in enumerate(sorted(findings, key=lambda finding: finding.severity)):
        line = printable(f"line {finding.place.line}: {finding.severity}[{finding.rule}] {with_help(finding)}")
        if (size := size + len(line) + 1) > _BUDGET:
            lines.append(f"`agentlint check` lists the other {len(findings) - shown}.")
            break
        lines.append(line)
    return dump({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "\n".join(lines)}})
