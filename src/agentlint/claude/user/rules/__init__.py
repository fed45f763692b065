"""What only the user's own files can show."""
