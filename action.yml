name: agentlint
description: Checks Claude Code agents, plugins, hooks, skills and settings, and shows what a change does to capability.
branding:
  icon: check-circle
  color: purple

inputs:
  paths:
    description: What to check, one path a line. By default, the whole checkout.
    default: ""
  config:
    description: A configuration file, in place of the nearest one.
    default: ""
  strict:
    description: With `true`, warnings fail the step too.
    default: "false"
  sarif-file:
    description: Where to write the SARIF report. Empty for none.
    default: agentlint.sarif
  diff-base:
    description: >-
      The commit with which to compare capabilities, for the job summary. `auto` takes it from the pull request,
      the push or the merge queue. Empty for no comparison.
    default: auto
  fail-on-widen:
    description: With `true`, a change that widens access, or cannot be compared, fails the step.
    default: "false"
  accept-label:
    description: A label with which a reviewer accepts a pull request that widens access.
    default: ""
  test:
    description: With `true`, runs `agentlint test` too, which runs the checkout's hooks.
    default: "false"
  python:
    description: The Python, 3.11 or later, with which to install agentlint.
    default: python3

outputs:
  sarif-file:
    description: The SARIF report's path. Empty if none was written.
    value: ${{ steps.check.outputs.sarif-file }}
  exit-code:
    description: 0 passed, 1 findings, widened access or a failed test, 2 could not run.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Install agentlint
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        PYTHON: ${{ inputs.python }}
    - name: Run agentlint
      id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        PATHS: ${{ inputs.paths }}
        CONFIG: ${{ inputs.config }}
        STRICT: ${{ inputs.strict }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        DIFF_BASE: ${{ inputs.diff-base }}
        FAIL_ON_WIDEN: ${{ inputs.fail-on-widen }}
        ACCEPT_LABEL: ${{ inputs.accept-label }}
        RUN_TESTS: ${{ inputs.test }}
        PYTHON: ${{ inputs.python }}
