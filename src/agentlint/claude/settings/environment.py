"""What a variable under `env` does to a session."""

import re

from agentlint.claude import facts


def redirection(name: str, value: str) -> str | None:
    """How the variable redirects or wraps the session, as a clause with the variable for its subject."""
    for row in facts.load("settings")["env"]["redirects"] if value else ():
        if re.fullmatch(row["names"], name) and not re.fullmatch(row.get("unless", ""), value[:500]):
            return str(row["effect"])
    return None
