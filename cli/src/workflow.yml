# Checks the content on every push and pull request, and has bots playtest any games in it.
#
# Set the repository variable PLAYBENCH_GIT to the git URL that Playbench is built from
# (Settings > Secrets and variables > Actions > Variables). Set PLAYBENCH_REV to a tag or commit
# there, or the checker is built from the newest commit whenever the cache has none.
name: Content

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      PLAYBENCH_GIT: ${{ vars.PLAYBENCH_GIT }}
      PLAYBENCH_REV: ${{ vars.PLAYBENCH_REV }}
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true

      - name: Restore the checker
        id: checker
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/playbench
          key: playbench-VERSION-${{ runner.os }}-${{ vars.PLAYBENCH_GIT }}-${{ vars.PLAYBENCH_REV }}

      - name: Install the checker
        if: steps.checker.outputs.cache-hit != 'true'
        run: >
          cargo install playbench --locked --no-default-features
          --git "${PLAYBENCH_GIT:?set the repository variable PLAYBENCH_GIT}"
          ${PLAYBENCH_REV:+--rev "$PLAYBENCH_REV"}

      - name: Check the content
        run: playbench check --format github --deny-warnings
