# Tests Playbench on Linux, Windows and macOS.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: "1.95"
  # The cache looks here, and `.ci/run` would otherwise choose a folder of its own.
  CARGO_TARGET_DIR: ${{ github.workspace }}/target

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7

      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt

      - uses: Swatinem/rust-cache@v2

      # `.ci/run` installs Neovim and actionlint with it.
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
        with:
          micromamba-binary-path: /usr/local/bin/micromamba

      - name: Lint, test, and drive the real windows
        if: runner.os == 'Linux'
        run: .ci/run

      - name: Test
        if: runner.os != 'Linux'
        run: cargo test --locked --workspace --no-fail-fast
