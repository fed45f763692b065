"""What the model is told before the first word: instruction files and their imports, a style, and two listings."""
