"""What Claude Code does with the files. Rules, `show`, `permissions` and `diff` all ask here."""
