# No concurrency group: it would drop a queued push. Jobs that run at once only ever add different files.
name: history
on:
  push:
    branches: [main]
permissions: {}
jobs:
  track:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          enable-cache: false
      - run: bash .github/actions/install.sh
      - name: Fetch the records
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: '"$RUNNER_TEMP/harness/tool/bin/harness" track --results "$RUNNER_TEMP/results" --sync results'
      - name: Measure
        run: '"$RUNNER_TEMP/harness/tool/bin/harness" track --results "$RUNNER_TEMP/results" --catch-up 5'
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: records
          path: ${{ runner.temp }}/results
          retention-days: 1
          overwrite: true

  # This job may write, so it builds and runs no engine.
  publish:
    needs: track
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # push to the results branch
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # to tell which recorded commits a force-push has replaced
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          enable-cache: false
      - run: bash .github/actions/install.sh
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: records
          path: ${{ runner.temp }}/results
      - name: Push the records
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: '"$RUNNER_TEMP/harness/tool/bin/harness" track --results "$RUNNER_TEMP/results" --sync results'
      - name: Build the page
        run: '"$RUNNER_TEMP/harness/tool/bin/harness" history --results "$RUNNER_TEMP/results" --html "$RUNNER_TEMP/history.html"'
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: history
          path: ${{ runner.temp }}/history.html
          overwrite: true
