name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # The oldest and the newest that are supported. Each has its own release of Atheris.
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run
      - run: .venv/bin/python scripts/check_install.py python
      - run: make fuzz
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: crashes-${{ matrix.python }}
          path: crashes/
