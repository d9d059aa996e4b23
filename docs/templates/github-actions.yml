# Loops one Go test, or sweeps many, on eight runners, and joins their results. Copy it to .github/workflows/.
# Set the repository variable FLAKELENS_PACKAGE to where npm can install Flakelens from: a git URL or a tarball.
name: Hunt a flake

on:
  workflow_dispatch:
    inputs:
      package:
        description: The package, such as ./pkg/scheduler, or for a sweep a pattern, such as ./...
        required: true
      run:
        description: The test to loop, as for go test -run. Leave it empty to sweep every test
        required: false
      time:
        description: How long each runner searches
        default: 10m

permissions:
  contents: read

env:
  FLAKELENS_PACKAGE: ${{ vars.FLAKELENS_PACKAGE }}

jobs:
  loop:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Flakelens
        run: npm install --global "${FLAKELENS_PACKAGE:?Set the repository variable FLAKELENS_PACKAGE}"
      - name: Loop
        # Inputs reach the shell as variables, so that their text is never run.
        env:
          PACKAGE: ${{ inputs.package }}
          RUN: ${{ inputs.run }}
          TIME: ${{ inputs.time }}
          SEED: ${{ github.run_id }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
          FLAKELENS_CACHE: ${{ runner.temp }}/flakelens
        # Status 1 means that the test failed, which is what the job is for.
        run: |
          if [ -n "$RUN" ]; then set -- loop --run="$RUN" --rate; else set -- sweep; fi
          flakelens "$@" "$PACKAGE" --max-time "$TIME" \
            --seed "$SEED" --shard "$SHARD/$SHARDS" --json > "shard-$SHARD.json" || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          overwrite: true
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: logs-${{ matrix.shard }}
          path: ${{ runner.temp }}/flakelens/logs
          if-no-files-found: ignore
          overwrite: true

  merge:
    needs: loop
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Flakelens
        run: npm install --global "${FLAKELENS_PACKAGE:?Set the repository variable FLAKELENS_PACKAGE}"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Merge
        env:
          RUN: ${{ inputs.run }}
        run: |
          if [ -n "$RUN" ]; then set -- --save flake.flakelens.json; else set -- --save sweep --format github; fi
          flakelens merge shards "$@"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: replay
          path: |
            flake.flakelens.json
            sweep
          if-no-files-found: ignore
          overwrite: true
