"""Settings files, each alone and merged."""
