
  # Each game's runs are cut into shards, which play side by side. For more machines, list more shards.
  playtest:
    needs: check
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        game: GAMES
        shard: [1/2, 2/2]
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          lfs: true

      - name: Restore the checker
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/playbench
          key: playbench-VERSION-${{ runner.os }}-${{ vars.PLAYBENCH_GIT }}-${{ vars.PLAYBENCH_REV }}
          fail-on-cache-miss: true

      - name: Play one shard, and for a pull request the same on its base
        run: |
          # A base that cannot be played must not fail the pull request that mends it.
          [ -z "$BASE" ] || playbench playtest ${{ matrix.game }} --runs 1 --shard 1/1 --against "$BASE" > /dev/null || BASE=
          playbench playtest ${{ matrix.game }} --shard ${{ matrix.shard }} ${BASE:+--against "$BASE"} \
            > "$RUNNER_TEMP/shard-${{ strategy.job-index }}.json"

      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.game }}-${{ strategy.job-index }}
          path: ${{ runner.temp }}/shard-*.json

  report:
    needs: [check, playtest]
    if: ${{ !cancelled() && needs.check.result == 'success' }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        game: GAMES
    steps:
      - name: Restore the checker
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/playbench
          key: playbench-VERSION-${{ runner.os }}-${{ vars.PLAYBENCH_GIT }}-${{ vars.PLAYBENCH_REV }}
          fail-on-cache-miss: true

      - uses: actions/download-artifact@v4
        with:
          pattern: shard-${{ matrix.game }}-*
          merge-multiple: true

      - name: Join the shards, and fail on a missed target
        run: playbench playtest --merge shard-*.json --format markdown >> "$GITHUB_STEP_SUMMARY"
