"""Instructions, rules and styles under a name or in a place that Claude Code does not read."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.claude.instructions.briefing import started_in
from agentlint.claude.instructions.places import AGENTS_FILES, CLAUDE_FILES, Unread
from agentlint.claude.layout.excuses import is_put_away
from agentlint.claude.layout.mentions import reader_of
from agentlint.finding import Problem, code
from agentlint.project.scope import is_readme
from agentlint.rules.registry import ERROR, WARNING, RuleGroup

rule = RuleGroup("instructions")


def _is_no_loss(unread: Unread) -> bool:
    """Whether it is put away, a twin loads, it is imported, or a prompt or a script names its path."""
    scope = unread.scope
    has_twin = scope.files.entry(unread.proper) and not unread.proper.endswith("/CLAUDE.local.md")
    if has_twin or is_readme(unread.path) or is_put_away(unread, scope.root) or not unread.source.text.strip():
        return True
    return unread.real_path in started_in(scope).sent or reader_of(unread) is not None


def _problem(unread: Unread) -> Problem:
    written, proper = (code(paths.relative(path, unread.scope.root)) for path in (unread.path, unread.proper))
    message = f"Claude Code does not read {written}, so it never reaches the model"
    return Problem(unread.source.first_line, message, f"move it to {proper}")


def _is_plainly_lost(unread: Unread) -> bool:
    """In `.claude/` no other tool is the reader, and a name that differs by more than case fails on every system."""
    is_inside = paths.parent(unread.path) != unread.scope.root
    is_general = (
        unread.path.endswith(("/.claude/rules.md", "/.claude/instructions.md", ".txt"))
        or "/.claude/styles/" in unread.path
    )
    return is_inside and not is_general and unread.path.lower() != unread.proper.lower()


@rule("instructions-not-discovered", ERROR)
def instructions_not_discovered(unread: Unread) -> Iterator[Problem]:
    """A rule, an output style or personal instructions lie in `.claude/` where Claude Code does not look.

    Rules are the `.md` files under `.claude/rules/`, so Cursor's `.mdc` is skipped. Styles are those under
    `.claude/output-styles/`. `CLAUDE.local.md` is read beside `.claude/`, and not in it.
    """
    if _is_plainly_lost(unread) and not _is_no_loss(unread):
        yield _problem(unread)


@rule("instructions-misnamed", WARNING)
def instructions_misnamed(unread: Unread) -> Iterator[Problem]:
    """A file nearly has the name of one that Claude Code reads, such as `claude.md` or `.claude.local.md`.

    Names are exact. One that differs only in letter case works on macOS and Windows, and is lost on Linux.
    """
    if _is_plainly_lost(unread) or _is_no_loss(unread):
        return
    scope = unread.scope
    has_own = any(scope.files.entry(f"{scope.root}/{name}") for name in (*CLAUDE_FILES, *AGENTS_FILES))
    if unread.name.lower().startswith("agent"):  # Agents and other tools' files have such names too.
        is_near = unread.name.lower() == "agents.md" or unread.name.startswith("AGENT")
        is_for_claude = has_own or ".claude" in scope.files.entries(scope.root) or is_near
        is_an_agent = unread.source.text.startswith("---")
        if is_an_agent or not is_for_claude or (has_own and unread.proper.endswith("/AGENTS.md")):
            return
    if "/.claude/styles/" not in unread.path or unread.source.text.startswith("---"):
        yield _problem(unread)
