# Builds an archive for each system. On a tag such as v0.1.0 they become a release; started by hand, they stay artifacts.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"
  PLAYBENCH_GIT: ${{ github.server_url }}/${{ github.repository }}
  PLAYBENCH_REV: ${{ github.ref_type == 'tag' && github.ref_name || github.sha }}

jobs:
  web-player:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7

      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown

      - name: Build
        run: cargo web-player

      - uses: actions/upload-artifact@v7
        with:
          name: web-player
          path: target/playbench-web
          if-no-files-found: error

  build:
    needs: web-player
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container fixes the oldest glibc that the program starts with.
          - name: linux-x86_64
            runner: ubuntu-latest
            container: rust:1.95-bookworm
            python: python3
          # With the C runtime linked in, nothing else has to be installed.
          - name: windows-x86_64
            runner: windows-latest
            rustflags: -C target-feature=+crt-static
            python: python
          - name: macos-arm64
            runner: macos-latest
            python: python3
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7

      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - name: Install what sound and packing need
        if: runner.os == 'Linux'
        run: apt-get update && apt-get install -y --no-install-recommends libasound2-dev python3

      - name: Refuse a tag that is not the version
        if: github.ref_type == 'tag'
        run: |
          package=$(cargo pkgid --locked playbench)
          version=${package##*[#@]}
          [[ $GITHUB_REF_NAME == "v$version" ]] || { echo "The tag for this version is v$version"; exit 1; }

      - name: Build
        run: cargo build --locked --release --features sound
        env:
          RUSTFLAGS: ${{ matrix.rustflags }}

      - uses: actions/download-artifact@v8
        with:
          name: web-player
          path: target/playbench-web

      - name: Make, check and export a project
        run: |
          target/release/playbench new "$RUNNER_TEMP/sample"
          target/release/playbench -C "$RUNNER_TEMP/sample" check --deny-warnings
          target/release/playbench -C "$RUNNER_TEMP/sample" export --web "$RUNNER_TEMP/site"

      - name: Pack
        run: ${{ matrix.python }} .github/pack.py target/release target/playbench-web ${{ matrix.name }} target/archives

      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ matrix.name }}
          path: target/archives/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: archive-*
          merge-multiple: true

      - name: Attach the archives to the release, which is made if there is none
        run: |
          sha256sum playbench-* > SHA256SUMS
          if gh release view "$GITHUB_REF_NAME" > /dev/null; then
            gh release upload "$GITHUB_REF_NAME" --clobber playbench-* SHA256SUMS
          else
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes playbench-* SHA256SUMS
          fi
