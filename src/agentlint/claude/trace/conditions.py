"""Whether a handler's `if` holds for a call."""

import posixpath
import re

from agentlint.claude import facts
from agentlint.claude.permissions import PermissionEntry, PermissionState, line
from agentlint.claude.permissions.commands import Subcommand
from agentlint.claude.permissions.grammar import PermissionRule, parse
from agentlint.claude.permissions.paths import path_rules
from agentlint.claude.permissions.patterns import CommandPattern, matches_stars
from agentlint.claude.trace.tool_use import ToolUse
from agentlint.paths import is_within
from agentlint.syntax.shell import Command, Script, Word


def holds(condition: str, use: ToolUse, policy: PermissionState) -> bool:
    """Only Bash, the file tools and the search tools compare anything with a rule's content."""
    rule = parse(condition)
    if rule.tool != use.tool:
        return False
    if rule.is_whole_tool or rule.content == "":
        return True
    if use.tool == "Bash":
        return _holds_for_line(rule.pattern.strip(), use.call.argument.strip())
    if use.tool in ("Glob", "Grep"):
        return matches_stars(rule.pattern.split("*"), str(use.input.get("pattern", "")))
    return use.call.names_file and _holds_for_path(rule, use.call.argument, policy)


def _holds_for_path(rule: PermissionRule, path: str, policy: PermissionState) -> bool:
    """Folders are anchored as in an allow rule, but a pattern that starts with a star reaches outside the project."""
    if rule.pattern.startswith("*") and not is_within(path, policy.project):
        policy = policy._replace(project="")
    only_this = policy._replace(entries=[PermissionEntry(rule, "allow")], follow_links=str)
    return any(path_rules(only_this, rule.name, "allow", path))


def _holds_for_line(content: str, text: str) -> bool:
    """Claude Code runs the hook whenever it cannot tell."""
    script = Script(text)
    if script.nodes("compound_statement", "process_substitution"):
        return True
    if line.unreadable(script):
        names_only_a_program = re.fullmatch(r"[^\s*]+ ?\*", content)
        if not (names_only_a_program and _has_known_programs(script)):
            return True
    pattern = CommandPattern(content)
    return any(pattern.matches(form) for command in script.commands for form in _forms(Subcommand(command, text)))


def _forms(part: Subcommand) -> list[str]:
    """The command, then what each wrapper in turn runs, with its quotes and without."""
    written = (" ".join(word.text for word in words) for words in part.stages)
    return [part.text, *written, *(" ".join(word.value for word in words) for words in part.stages)]


def _has_known_programs(script: Script) -> bool:
    """Whether all that is unknown in a line is some whole arguments."""
    if script.errors or script.nodes("function_definition", "case_statement", "for_statement", "heredoc_redirect"):
        return False
    return all(
        _runs_only_itself(command) and all(map(_is_plain_argument, command.words[1:]))
        for command in script.commands
        if command.words
    )


def _runs_only_itself(command: Command) -> bool:
    if command.name == "sed":
        return all(word.value != "-i" for word in command.words)
    return command.name is not None and posixpath.basename(command.name) not in facts.load("payloads")["runners"]


def _is_plain_argument(word: Word) -> bool:
    if word.has_braces or (word.bare and "\\ " in word.text):
        return False
    is_quoted = word.text.startswith('"')
    return all(re.match(r"\$\(|`" if is_quoted else r"\$(?!\{)|`", token.text) for token in word.computed)
