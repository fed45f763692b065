"""What runs inside the sandbox, on the system's Python and its standard library alone."""
