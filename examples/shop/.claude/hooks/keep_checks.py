"""Refuses a commit that skips the repository's checks."""

import json
import re
import sys

command = json.load(sys.stdin)["tool_input"]["command"]
if re.search(r"\bgit\b.* commit\b.* (--no-verify|-n)\b", command):
    print("Fix what the checks report, then commit again.", file=sys.stderr)
    sys.exit(2)
