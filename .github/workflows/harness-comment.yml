# This job may write, so it must never check out or run a pull request's code.
name: harness comment
on: # zizmor: ignore[dangerous-triggers] the artifact is only read as data
  workflow_run:
    workflows: [harness]
    types: [completed]
permissions: {}
concurrency:
  group: harness-comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    permissions:
      actions: read # download the report
      contents: read # check out the default branch, which holds the action
      pull-requests: write # comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/comment # zizmor: ignore[self-repository] actionlint rejects `$/`
