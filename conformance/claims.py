"""Evaluates a claim, which is a jq expression, over a report."""

import json
import subprocess

from conformance import HarnessError, Json
from conformance.programs import require


def is_true(claim: str, report: Json) -> bool:
    """For a `--cli` run the claim reads what the command printed."""
    text = report["stdout"] if "stdout" in report else json.dumps(report)
    run = subprocess.run([require("jq"), claim], input=text, capture_output=True, text=True, check=False)
    answer = run.stdout.strip()
    if answer not in ("true", "false"):
        raise HarnessError(f"the claim gave no boolean: {(run.stderr.strip() or answer)[:200]}")
    return answer == "true"
