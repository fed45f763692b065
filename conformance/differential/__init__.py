"""Differential tests: seeded inputs go through agentlint's model and through Claude Code, and the two must agree."""
