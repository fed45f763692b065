"""What is known of Claude Code: the open lists in this folder, and the files that ship with the package."""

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


def shipped(path: str) -> str:
    """Where a path of the repository lies: a wheel holds it under `data/`, an editable install in the checkout."""
    packaged = os.path.join(_HERE, "..", "data")
    return os.path.normpath(os.path.join(packaged if os.path.isdir(packaged) else f"{_HERE}/../../..", path))
