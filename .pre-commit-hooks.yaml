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

- id: agentlint-test
  name: agentlint test
  description: Runs the repository's Claude Code hooks, and checks the [[test]] entries of agentlint's configuration.
  entry: agentlint test
  language: python
  # A hook's script, or any file that it reads, can change an answer.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
