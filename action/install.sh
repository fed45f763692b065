#!/usr/bin/env bash
# Installs the action's own copy of agentlint where run.sh looks for it.
set -euo pipefail

venv="$RUNNER_TEMP/agentlint"
# Without -I, Python would import modules from the checkout that is being checked.
"$PYTHON" -I -m venv "$venv"
PATH="$venv/bin:$venv/Scripts:$PATH" python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
