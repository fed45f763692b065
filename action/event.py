"""Prints one fact of the event that started the workflow, or nothing: `base`, `head`, or `label NAME`."""

import json
import os
import sys
from pathlib import Path

file = os.environ.get("GITHUB_EVENT_PATH")
event = json.loads(Path(file).read_bytes()) if file else {}
pull = event.get("pull_request") or {}
match sys.argv[1:]:
    case ["base"]:
        base = pull.get("base", {}).get("sha") or event.get("merge_group", {}).get("base_sha") or event.get("before")
        # The first push of a branch has only zeros.
        sys.stdout.write(base if base and base.strip("0") else "")
    case ["head"]:
        sys.stdout.write(pull.get("head", {}).get("sha", ""))
    case ["label", name]:
        present = [label["name"].lower() for label in pull.get("labels", [])]
        # A label outlasts later pushes, so it speaks only for the commit to which it was added.
        is_opening = event.get("action", "opened") == "opened"
        is_added = is_opening or event.get("label", {}).get("name", "").lower() == name.lower()
        if name.lower() in present:
            sys.stdout.write("added" if is_added else "old")
