"""Names that say of a file or folder that it is not in use."""

import re
from collections.abc import Iterable

_ARCHIVE = (
    r"(?i)[_.]*(archived?|archives|attic|backups?|bak|deprecated|disabled|drafts?|graveyard|obsolete|old|retired|trash"
    r"|unused|(test[-_]?)?fixtures?|test[-_]?data)([-_.]v?\d[\w.-]*)?_*"
)
_TEMPLATE = r"(?i)_*(.*\.|(agent|skill|command)[-_])?template([-_](agent|skill|command))?_*(\.\w+)?"
_BLANK = r"(?i)_.*|(.*\.)?(example|sample|skeleton)(\.\w+)?|.*\.(bak|old|orig|disabled)\.\w+"


def is_archive(folder_name: str) -> bool:
    """Whether a folder holds what is retired, unfinished or made for a test."""
    return re.fullmatch(_ARCHIVE, folder_name) is not None


def is_superseded(folder_name: str, siblings: Iterable[str]) -> bool:
    """Whether a folder is named as a release, such as `v2.3`, and a later one lies beside it."""
    own = _release(folder_name)
    return bool(own) and any(_release(name) > own for name in siblings)


def _release(name: str) -> list[int]:
    is_release = re.fullmatch(r"v?\d{1,9}(\.\d{1,9})+", name)
    return [int(number) for number in name.lstrip("v").split(".")] if is_release else []


def is_template(name: str) -> bool:
    """Whether a file or folder is plainly one to copy from. `email-template.md` may be about templates."""
    return re.fullmatch(_TEMPLATE, name) is not None


def is_blank(name: str) -> bool:
    """Whether a file or folder may be one to copy from, a fragment or a spare copy."""
    return is_template(name) or re.fullmatch(_BLANK, name) is not None
