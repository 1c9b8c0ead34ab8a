# Checks the content on each push and pull request. The job's summary gets what changed, and the playtests.
# Playbench §VERSION§ wrote this file. After an upgrade, `playbench setup-ci --force` writes it anew.
name: Content

on: [push, pull_request]

permissions:
  contents: read

# A push to a pull request cancels its earlier run.
concurrency:
  group: ${{ github.workflow_ref }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

env:
  # Playbench's repository, and the tag or commit of it that checks the content.
  PLAYBENCH_GIT: §URL§
  PLAYBENCH_REV: §REVISION§

jobs:
  content:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
        working-directory: §FOLDER§
    env:
      BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          lfs: true
          submodules: recursive

      - name: Restore Playbench
        id: cache
        uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/playbench/bin
          key: playbench-ubuntu-24.04-${{ env.PLAYBENCH_GIT }}-${{ env.PLAYBENCH_REV }}

      - name: Install Playbench, from its release or else from source
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          : "${PLAYBENCH_GIT:?set it at the top of this workflow, to the URL of the repository of Playbench}"
          mkdir -p "$RUNNER_TEMP/playbench/bin" && cd "$RUNNER_TEMP/playbench"
          name=playbench-${PLAYBENCH_REV#v}-linux-x86_64
          if curl --fail --silent --location --retry 3 --remote-name-all \
            "${PLAYBENCH_GIT%.git}/releases/download/$PLAYBENCH_REV/"{"$name.tar.gz",SHA256SUMS}; then
            sha256sum --check --ignore-missing SHA256SUMS
            tar --extract --file "$name.tar.gz" --directory bin --strip-components 1 "$name/playbench"
          fi
          bin/playbench --version 2> /dev/null ||
            cargo install playbench --locked --no-default-features --force --root . --git "$PLAYBENCH_GIT" --rev "$PLAYBENCH_REV"

      # This comes before the checks, so that a failed one does not cost the next run a build.
      - name: Cache Playbench
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/playbench/bin
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Put Playbench on the path
        run: echo "$RUNNER_TEMP/playbench/bin" >> "$GITHUB_PATH"

      - name: Say what changed
        run: |
          # A new branch has no base. A file that cannot be compared is for the next step to report.
          if git cat-file -e "${BASE:-}^{commit}" 2> /dev/null; then
            playbench diff "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          fi

      - name: Check the content
        run: playbench check --format github --deny-warnings

      - name: Playtest each game, and fail on a missed target
        run: |
          games=$(playbench list --games)
          status=0
          for game in $games; do
            # A base that cannot be played must not fail the change that mends it.
            against=()
            if [[ -n ${BASE:-} ]] && playbench playtest "$game" --runs 1 --shard 1/1 --against "$BASE" &> /dev/null; then
              against=(--against "$BASE")
            fi
            playbench playtest "$game" "${against[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" || status=1
            echo >> "$GITHUB_STEP_SUMMARY"
          done
          exit "$status"
