name: Drift

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
    inputs:
      version:
        description: The release of Claude Code to check
        default: latest

permissions: {}

concurrency:
  group: drift
  cancel-in-progress: true

jobs:
  drift:
    name: Compare with Claude Code
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read # To check out the repository.
    env:
      VERSION: ${{ inputs.version || 'latest' }}
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - name: Install
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap jq python3-venv
          # Ubuntu 24.04 keeps bubblewrap from making its namespaces.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          python3 -m venv .venv
          .venv/bin/pip install -q -e .
      - name: Compare the lists and replay the fixtures
        run: .venv/bin/python -m conformance drift --version "$VERSION"
      - name: Run the differential tests
        if: ${{ !cancelled() }}
        run: .venv/bin/python -m conformance --version "$VERSION" differential

  hosts:
    name: Compare with ${{ matrix.host }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read # To check out the repository.
    strategy:
      fail-fast: false
      matrix:
        host: [codex, opencode, copilot, gemini]
    env:
      PROGRAM: ${{ matrix.host }}
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - name: Install
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap jq python3-venv
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          python3 -m venv .venv
          .venv/bin/pip install -q -e .
      - name: Replay the fixtures on the latest release, and compare its lists
        run: .venv/bin/python -m conformance.hosts --host "$PROGRAM" --version latest
