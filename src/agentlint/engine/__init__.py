"""Selects rules, runs them over documents and orders the findings."""
