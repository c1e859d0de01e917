name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - name: Keep the line endings of the repository
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
          rustup default 1.95

      - name: Run every check and test
        if: runner.os == 'Linux'
        run: |
          # Chromium's sandbox and the private polkit need user namespaces, which Ubuntu restricts.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          JAWB_CHROME="$(command -v google-chrome)" .ci/run
      # The end-to-end tests use polkit, D-Bus and Unix terminals.
      - name: Run the tests of the libraries
        if: runner.os != 'Linux'
        run: cargo test --locked --workspace --lib --test text --test state

      - name: Build the packages
        run: scripts/package
      - name: Run the demo from each package
        if: runner.os == 'Linux'
        run: scripts/try-packages
      - name: Run the demo
        if: runner.os != 'Linux'
        run: target/release/jawb demo </dev/null
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.os }}
          path: target/packages
          if-no-files-found: error
