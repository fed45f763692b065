"""agentlint tells you what Claude Code will really do with your files."""

__version__ = "0.2.0"


class UserError(Exception):
    """The command cannot run as asked. The message names the cause, and the exit status is 2."""
