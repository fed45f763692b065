# The tools come from the development environment: `pip install -e '.[dev]'`, then `pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff check
        entry: ruff check
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --check --force-exclude
        language: system
        types: [python]
      - id: mypy
        name: mypy --strict
        entry: mypy --strict
        language: system
        types: [python]
        pass_filenames: false
      - id: agentlint
        name: agentlint
        entry: agentlint check --tracked --strict --exclude /tests --exclude /examples
        language: system
        pass_filenames: false
        always_run: true
