# Installs the package and runs its commands on macOS and Windows. It has not been run yet.
name: macOS and Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  commands:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Install under a path with spaces, and run every command
        env:
          PYTHON: ../my course/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}/python
        run: |
          python -m venv "../my course"
          "$PYTHON" -m pip install ".[gym]"
          "$PYTHON" .ci/commands.py
      - name: Set up with the system's own bash
        if: runner.os == 'macOS'
        run: /bin/bash ./run setup
