#!/usr/bin/env bash
# Annotates the findings, writes SARIF and fills the job summary. It fails last, so that a failed run has all three.
set -euo pipefail

agentlint="$RUNNER_TEMP/agentlint/bin/agentlint"
[ -e "$agentlint" ] || agentlint="$RUNNER_TEMP/agentlint/Scripts/agentlint.exe"
status=0

keep_worst() {
  if [ "$1" -gt "$status" ]; then status=$1; fi
}

for flag in "$STRICT" "$FAIL_ON_WIDEN"; do
  if [ "$flag" != true ] && [ "$flag" != false ]; then
    echo "::error::The inputs strict and fail-on-widen must be true or false."
    echo "exit-code=2" >>"$GITHUB_OUTPUT"
    exit 2
  fi
done

arguments=()
if [ -n "$CONFIG" ]; then arguments+=("--config=$CONFIG"); fi
if [ "$STRICT" = true ]; then arguments+=(--strict); fi
arguments+=(--)
while read -r path; do
  if [ -n "$path" ]; then arguments+=("$path"); fi
done <<<"$PATHS"

"$agentlint" check --format github "${arguments[@]}" || keep_worst $?

if [ "$status" -lt 2 ]; then
  # A step shows ten annotations of each level, so the summary lists them all. Indented, they stay text.
  {
    printf '## agentlint\n\n'
    { "$agentlint" check --format concise --color never "${arguments[@]}" || true; } |
      awk 'NR <= 1000 { print "    " $0 } END { if (NR > 1000) print "    ...\n    " $0 }'
    echo
  } >>"$GITHUB_STEP_SUMMARY"

  if [ -n "$SARIF_FILE" ]; then
    "$agentlint" check --format sarif "--output=$SARIF_FILE" "${arguments[@]}" >/dev/null || keep_worst $?
    if [ "$status" -lt 2 ]; then echo "sarif-file=$SARIF_FILE" >>"$GITHUB_OUTPUT"; fi
  fi
fi

if [ -n "$DIFF_BASE" ]; then
  # A checkout holds one commit unless it is asked for more.
  base=$DIFF_BASE
  if ! git cat-file -e -- "$base^{commit}" 2>/dev/null && git fetch --quiet --no-tags --depth=1 -- origin "$base"; then
    base=$(git rev-parse FETCH_HEAD)
  fi
  compared=0
  "$agentlint" diff --format markdown --fail-on-widen -- "$base" >>"$GITHUB_STEP_SUMMARY" || compared=$?
  if [ "$compared" -gt 1 ]; then
    echo "::warning::Capabilities were not compared. If the base commit is missing, check out with fetch-depth: 0."
  elif [ "$compared" = 1 ] && [ "$FAIL_ON_WIDEN" = true ]; then
    echo "::error::This change widens access. The job summary says how."
  fi
  if [ "$FAIL_ON_WIDEN" = true ]; then keep_worst "$compared"; fi
fi

echo "exit-code=$status" >>"$GITHUB_OUTPUT"
exit "$status"
