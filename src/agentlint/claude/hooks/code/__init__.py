"""What a hook's code reads, prints and exits with. Nothing is run.

A reader for each language turns the code into the same few `steps`. `following` walks every way through those, into
the script's own functions too, and notes in a `Code` what it finds written out.
"""

from agentlint.claude.hooks.code.parts import Code, Comparison, Exit, Field, Import, LoadFault, Print, Variable

__all__ = ["Code", "Comparison", "Exit", "Field", "Import", "LoadFault", "Print", "Variable"]
