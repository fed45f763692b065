"""What is known of Claude Code: the open lists and tables in this folder."""

import os
from functools import cache
from typing import Any

import tomli

_HERE = os.path.dirname(__file__)


@cache
def load(name: str) -> dict[str, Any]:
    """The contents of `facts/<name>.toml`."""
    with open(os.path.join(_HERE, f"{name}.toml"), "rb") as file:
        return tomli.load(file)
