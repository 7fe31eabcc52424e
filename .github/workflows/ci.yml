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
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.13
            3.12
            3.11
      - run: .ci/run
      - run: .venv/bin/python scripts/check_install.py
      - run: make fuzz
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: crashes
          path: crashes/
