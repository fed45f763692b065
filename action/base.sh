#!/usr/bin/env bash
# Prints the commit with which to compare the checkout in the current folder, and fetches what the comparison needs.
# If there is none, it prints what to do about that and fails.
set -euo pipefail

event() { "$PYTHON" -I "$GITHUB_ACTION_PATH/action/event.py" "$@"; }
commit_of() { git rev-parse --quiet --verify --end-of-options "$1^{commit}" 2>/dev/null; }
is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }

refuse() {
  echo "$1"
  exit 1
}

# A depth would make a full clone shallow.
fetched() {
  local options=(--quiet --no-tags)
  if is_shallow; then options+=(--depth=1); fi
  git fetch "${options[@]}" -- origin "${1#origin/}" >&2 && commit_of FETCH_HEAD
}

git rev-parse --git-dir >/dev/null 2>&1 || refuse "There is no git repository here; run actions/checkout first."

base=$DIFF_BASE
event_base=$(event base)
pull_head=$(event head)
if [ "$base" = auto ]; then base=$event_base; fi
[ -n "$base" ] || refuse "This run has no earlier commit; name one in diff-base."

# The base branch may have moved on since the pull request began, and what it gained is not the pull request's doing.
has_left_base=false
if [ -n "$pull_head" ] && [ "$base" = "$event_base" ]; then
  # Unlike `git log`, this knows the parents at depth 1.
  read -r first second _ <<<"$(git cat-file -p HEAD | sed -n '/^$/,$d; s/^parent //p' | tr '\n' ' ')"
  if [ "$(commit_of HEAD)" = "$pull_head" ]; then
    has_left_base=true
  elif [ "$second" = "$pull_head" ]; then
    base=$first
  elif [ "${GITHUB_EVENT_NAME:-}" = pull_request_target ] || [ "$(commit_of HEAD)" = "$base" ]; then
    refuse "The checkout does not hold the pull request; run on the pull_request event, with the default ref."
  fi
fi

commit=$(commit_of "$base" || commit_of "origin/$base" || fetched "$base") ||
  refuse "The base commit is not in the checkout and could not be fetched; check diff-base, and use fetch-depth: 0."

if [ "$has_left_base" = true ]; then
  if is_shallow; then git fetch --quiet --no-tags --unshallow -- origin "$pull_head" "$commit" >&2 || true; fi
  commit=$(git merge-base "$commit" HEAD) ||
    refuse "The commit at which the pull request began is not in the checkout; use fetch-depth: 0."
fi

# agentlint opens no connection. In a partial clone, this has git fetch the files that differ.
git diff --shortstat --no-renames --no-ext-diff --no-textconv "$commit" HEAD -- >/dev/null ||
  refuse "The base commit's files could not be fetched; check out without a filter."

echo "$commit"
