"""Follows one call or event through a session's hooks, and checks a team's tests of them."""
