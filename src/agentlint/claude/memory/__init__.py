"""The notes that agents keep between sessions."""
