"""Skills and commands."""
