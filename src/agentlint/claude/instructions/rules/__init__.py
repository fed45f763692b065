"""What never reaches the model, or reaches it at the wrong time. A kind's row names only the modules that it needs."""
