#!/usr/bin/env bash
# Annotates the findings, writes SARIF and fills the job summary. It fails last, so that a failed run has all three.
set -euo pipefail

agentlint="$RUNNER_TEMP/agentlint/bin/agentlint"
[ -e "$agentlint" ] || agentlint="$RUNNER_TEMP/agentlint/Scripts/agentlint.exe"
status=0

event() { "$PYTHON" -I "$GITHUB_ACTION_PATH/action/event.py" "$@"; }

keep_worst() {
  if [ "$1" -gt "$status" ]; then status=$1; fi
}

finish() {
  echo "exit-code=$status" >>"$GITHUB_OUTPUT"
  exit "$status"
}

refuse() {
  echo "::error::$1"
  status=2
  finish
}

# Indented, the lines stay text.
summarise() {
  printf '%s\n\n' "$1"
  awk 'NR <= 1000 { print "    " $0 } END { if (NR > 1000) print "    ...\n    " $0; print "" }'
} >>"$GITHUB_STEP_SUMMARY"

# The checkout may lie in a sub-folder, and beside others. The one that this run is about comes first.
find_checkout() {
  local path folder top fallback="" pull_head
  pull_head=$(event head)
  for path in . ${named[@]+"${named[@]}"} */; do
    if [ -d "$path" ]; then folder=$path; else folder=$(dirname -- "$path"); fi
    top=$(git -c safe.bareRepository=explicit -C "$folder" rev-parse --show-toplevel 2>/dev/null) || continue
    case $(git -C "$top" rev-parse --quiet --verify HEAD || echo unborn) in
    "${GITHUB_SHA:-}" | "$pull_head")
      echo "$top"
      return
      ;;
    esac
    fallback=${fallback:-$top}
  done
  echo "${fallback:-.}"
}

check() {
  local arguments=(${options[@]+"${options[@]}"})
  if [ "$STRICT" = true ]; then arguments+=(--strict); fi
  "$agentlint" check "$@" ${arguments[@]+"${arguments[@]}"} -- ${named[@]+"${named[@]}"}
}

report_findings() {
  check --format github || keep_worst $?
  if [ "$status" -gt 1 ]; then return; fi
  # A step shows ten annotations of each level, so the summary lists them all.
  { check --format concise --color never 2>/dev/null || true; } | summarise '## agentlint'
  if [ -n "$SARIF_FILE" ]; then
    mkdir -p -- "$(dirname -- "$SARIF_FILE")" || keep_worst 2
    check --format sarif "--output=$SARIF_FILE" >/dev/null || keep_worst $?
    if [ "$status" -lt 2 ]; then echo "sarif-file=$SARIF_FILE" >>"$GITHUB_OUTPUT"; fi
  fi
}

not_compared() {
  if [ "$FAIL_ON_WIDEN" = true ]; then
    echo "::error::Capabilities were not compared. $1"
    keep_worst 2
  else
    echo "::warning::Capabilities were not compared. $1"
  fi
}

compare_capabilities() {
  local base compared=0
  # Only a gate needs a base. Otherwise a run without one, such as a scheduled one, is no cause for a warning.
  if [ "$FAIL_ON_WIDEN" = false ]; then
    if [ -z "$DIFF_BASE" ] || { [ "$DIFF_BASE" = auto ] && [ -z "$(event base)" ]; }; then return; fi
  fi
  if ! base=$(bash "$GITHUB_ACTION_PATH/action/base.sh"); then
    not_compared "$base"
    return
  fi
  "$agentlint" diff --format markdown --fail-on-widen ${options[@]+"${options[@]}"} -- "$base" \
    >>"$GITHUB_STEP_SUMMARY" || compared=$?
  if [ "$compared" -gt 1 ]; then
    not_compared "The line above says why."
  elif [ "$compared" = 0 ] || [ "$FAIL_ON_WIDEN" = false ]; then
    return
  elif [ "$(event label "$ACCEPT_LABEL")" = added ]; then
    echo "::notice::This change widens access, and a label on the pull request accepts that."
  elif [ "$(event label "$ACCEPT_LABEL")" = old ]; then
    echo "::error::This change widens access, and the label $ACCEPT_LABEL may be from before the last push. To accept this commit, remove the label and add it again."
    keep_worst 1
  else
    echo "::error::This change widens access. The job summary says how.${ACCEPT_LABEL:+ A reviewer can accept it with the label $ACCEPT_LABEL.}"
    keep_worst 1
  fi
}

run_tests() {
  local report tested=0
  report=$("$agentlint" test --color never ${options[@]+"${options[@]}"}) || tested=$?
  summarise '### Tests' <<<"$report"
  # The mark keeps a runner from taking a hook's words for a command.
  awk '{ print "| " $0 }' <<<"$report"
  if [ "$tested" -gt 0 ]; then echo "::error::agentlint test did not pass."; fi
  keep_worst "$tested"
}

for flag in "$STRICT" "$FAIL_ON_WIDEN" "$RUN_TESTS"; do
  case $flag in
  true | false) ;;
  *) refuse "The inputs strict, fail-on-widen and test must be true or false." ;;
  esac
done
if [ "$RUN_TESTS" = true ] && [ "${GITHUB_EVENT_NAME:-}" = pull_request_target ]; then
  refuse "The input test runs the checkout's hooks, which must not get the secrets of pull_request_target."
fi

options=()
case $CONFIG in
"") ;;
/* | ?:*) options+=("--config=$CONFIG") ;;
*) options+=("--config=$(pwd -P)/$CONFIG") ;;
esac
named=()
while read -r path; do
  if [ -n "$path" ]; then named+=("$path"); fi
done <<<"$PATHS"

report_findings
cd -- "$(find_checkout)"
compare_capabilities
# Last, since hooks may change the checkout.
if [ "$RUN_TESTS" = true ]; then run_tests; fi
finish
