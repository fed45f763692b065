"""The outside programs that the suite needs."""

import shutil

from conformance import HarnessError

PACKAGES = {"bwrap": "bubblewrap", "jq": "jq", "node": "nodejs", "npm": "npm", "/usr/bin/python3": "python3"}


def require(program: str) -> str:
    """The program's path."""
    if path := shutil.which(program):
        return path
    raise HarnessError(f"`{program}` is not installed; on Debian or Ubuntu: apt-get install {PACKAGES[program]}")
