"""Codex's agents: TOML files, and the roles that `config.toml` declares."""
