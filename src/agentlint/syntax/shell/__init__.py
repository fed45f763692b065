"""The shell reader: the simple commands, words, variables and faults of a command line or a whole script.

    for command in Script('jq -r .a | grep -q "$WORD" || true').commands:
        command.name, command.words, command.before, command.after

Offsets count characters from the start of the text. Nothing is run or expanded.
"""

from agentlint.syntax.shell.parts import Assignment, Command, Expansion, Redirect, Token, Word, shebang
from agentlint.syntax.shell.script import Script

__all__ = ["Assignment", "Command", "Expansion", "Redirect", "Script", "Token", "Word", "shebang"]
