"""The files of the repository that ship with the package: the schemas and the fixtures."""

import os

_HERE = os.path.dirname(__file__)


def shipped(path: str) -> str:
    """Where a path of the repository lies: a wheel holds it under `data/`, an editable install in the checkout."""
    packaged = os.path.join(_HERE, "data")
    return os.path.normpath(os.path.join(packaged if os.path.isdir(packaged) else f"{_HERE}/../..", path))
