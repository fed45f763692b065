- id: agentlint
  name: agentlint
  description: Tells you what Claude Code will really do with your agents, plugins, hooks, skills and settings.
  entry: agentlint check --tracked
  language: python
  # A commit that only deletes a file can break a manifest, and pre-commit lists no deleted files.
  pass_filenames: false
  always_run: true
  # Without this, pre-commit hides the warnings of a hook that passes.
  verbose: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
