name: Flakelens sweep
description: Finds flaky Go tests among those that a pull request adds, edits or affects, and names the line.
branding:
  icon: search
  color: blue

inputs:
  packages:
    description: Package patterns, separated by spaces. By default, all of the module or workspace.
    default: ""
  changed:
    description: With false, every test is swept, as in a nightly job.
    default: "true"
  base:
    description: The branch to compare with.
    default: ${{ github.base_ref || github.event.repository.default_branch }}
  max-time:
    description: How long to search, such as 2m. By default, 1m for a change and 10m for every test.
    default: ""
  shard:
    description: Sweep only part I of N of the tests, such as 3/8.
    default: ""
  go-test-flags:
    description: Flags of go test, separated by spaces, such as -tags=integration.
    default: ""
  working-directory:
    description: A directory in the Go module.
    default: .

outputs:
  results:
    description: A folder with sweep.json, junit.xml, and the replay of each flake.
    value: ${{ steps.sweep.outputs.results }}

runs:
  using: composite
  steps:
    - name: Build Flakelens
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --ignore-scripts --no-audit --no-fund && node scripts/build.mjs

    - name: Fetch the base
      if: inputs.changed == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
      # By default, actions/checkout fetches one commit, and so no merge base.
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin "+refs/heads/$BASE:refs/remotes/origin/$BASE" "$(git rev-parse HEAD)"
        fi

    - name: Sweep
      id: sweep
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the shell as variables, so that their text is never run.
      env:
        PACKAGES: ${{ inputs.packages }}
        CHANGED: ${{ inputs.changed }}
        BASE: ${{ inputs.base }}
        MAX_TIME: ${{ inputs.max-time }}
        SHARD: ${{ inputs.shard }}
        GO_TEST_FLAGS: ${{ inputs.go-test-flags }}
      run: |
        results=$(mktemp -d "$RUNNER_TEMP/flakelens.XXXXXX")
        echo "results=$results" >> "$GITHUB_OUTPUT"
        options=(--format=github "--save=$results")
        if [ "$CHANGED" = true ]; then options+=("--changed=origin/$BASE"); fi
        if [ -n "$MAX_TIME" ]; then options+=("--max-time=$MAX_TIME"); fi
        if [ -n "$SHARD" ]; then options+=("--shard=$SHARD"); fi
        # The two lists are split at spaces, and not expanded.
        set -f
        node "$GITHUB_ACTION_PATH/dist/cli.js" sweep $PACKAGES "${options[@]}" -- $GO_TEST_FLAGS
