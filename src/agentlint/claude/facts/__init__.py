"""What is known of Claude Code: the open lists and tables in this folder."""

import os
import tomllib
from functools import cache
from typing import Any

_HERE = os.path.dirname(__file__)


@cache
def load(name: str) -> dict[str, Any]:
    """The contents of `facts/<name>.toml`."""
    with open(os.path.join(_HERE, f"{name}.toml"), "rb") as file:
        return tomllib.load(file)
