"""Names that say of a file or folder that it is not in use."""

import re

_ARCHIVE = (
    r"(?i)[_.]*(archived?|archives|attic|backups?|bak|deprecated|disabled|drafts?|graveyard|obsolete|old|retired|trash"
    r"|unused|(test[-_]?)?fixtures?|test[-_]?data)([-_.]v?\d[\w.-]*)?_*"
)
_BLANK = r"(?i)_|(.*\.)?(template|example|sample|skeleton)\.\w+$|.*[-_]template\.\w+$|.*\.(bak|old|orig|disabled)\.\w+$"


def is_archive(folder_name: str) -> bool:
    """Whether a folder holds what is retired, unfinished or made for a test."""
    return re.fullmatch(_ARCHIVE, folder_name) is not None


def is_blank(file_name: str) -> bool:
    """Whether a file is one to copy from, a fragment or a spare copy."""
    return re.match(_BLANK, file_name) is not None
