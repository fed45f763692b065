"""Code that runs unasked, reduced to what it does, so that two states of it can be compared. Nothing is run."""

from agentlint.capabilities.programs.command import Program, program_at, program_of, spelled
from agentlint.capabilities.programs.following import Folders
from agentlint.capabilities.programs.mentions import addresses_in

__all__ = ["Folders", "Program", "addresses_in", "program_at", "program_of", "spelled"]
