"""What a hook's code reads, prints and exits with. Each reader notes only what is written out, and runs nothing."""

from agentlint.claude.hooks.code.parts import Code, Exit, Field, Print, Variable

__all__ = ["Code", "Exit", "Field", "Print", "Variable"]
