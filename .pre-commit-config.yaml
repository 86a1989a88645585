# The hooks run the tools of `make lint`, from its environment, so the two always agree.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types_or: [python, pyi]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types_or: [python, pyi, markdown]
        require_serial: true
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^spacy_cxg/.*\.pyi?$
        pass_filenames: false
      - id: lint-imports
        name: import order
        entry: .venv/bin/lint-imports
        language: system
        files: ^(spacy_cxg/.*\.py|pyproject\.toml)$
        pass_filenames: false
