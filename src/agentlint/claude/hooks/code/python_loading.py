"""What every release of Python 3 refuses in a script."""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Mapping

from agentlint.claude.hooks.code.parts import Code, LoadFault
from agentlint.finding import code as quoted

# Other errors may be syntax that is newer than the Python that runs agentlint.
_CERTAIN = (
    r"was never closed|^unmatched|^closing parenthesis|^unterminated|Missing parentheses in call"
    r"|unexpected indent|expected an indented block|unindent does not match|inconsistent use of tabs|^expected ':'"
    r"|Perhaps you forgot a comma|Maybe you meant '=='|^invalid character"
)
_MODULES = ("sys", "os", "json", "re", "subprocess", "shlex", "pathlib", "logging", "fnmatch", "shutil")
_CONSTANTS = {"true": "True", "false": "False", "null": "None"}


def certain_syntax_error(code: Code, error: SyntaxError) -> Iterator[LoadFault]:
    lines = code.text.splitlines(keepends=True)
    if not re.search(_CERTAIN, error.msg) or not 0 < (error.lineno or 0) <= len(lines):
        return
    assert error.lineno
    line = lines[error.lineno - 1]
    # An f-string has since been allowed to nest quotes and span lines, and a definition to have type parameters.
    if not re.search(r"""\b[rR]?[ft][rR]?["']|^\s*(def|class|type) \w+\[""", line):
        start = sum(map(len, lines[: error.lineno - 1]))
        reason = f"Python refuses this line ({error.msg.partition(' (detected')[0]})"
        yield LoadFault(start + len(line) - len(line.lstrip()), start + len(line.rstrip()), reason, "mend the syntax")


def undefined_names(
    used: Mapping[str, ast.Name], bound: Collection[str], offsets: Callable[[ast.Name], tuple[int, int]]
) -> Iterator[LoadFault]:
    """Only names that can have one meaning: a module of the library, or one of JSON's constants."""
    for name in () if "*" in bound else (*_MODULES, *_CONSTANTS):
        if name in used and name not in bound:
            remedy = f"write `{_CONSTANTS[name]}`" if name in _CONSTANTS else f"add `import {name}`"
            yield LoadFault(*offsets(used[name]), f"{quoted(name)} is not defined", remedy, is_total=False)
