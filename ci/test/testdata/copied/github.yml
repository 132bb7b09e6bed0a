# Save as .github/workflows/terraform.yml, and copy the ci folder to the top of the repository.
# Needs the repository secret PLAN_KEY, and an environment named production with required reviewers.
name: Terraform

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

# Never cancel a run that may be applying.
concurrency:
  group: terraform-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: false

jobs:
  plan:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: &shards [1, 2]
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - run: ci/install.sh
      # Sign in to your cloud here, with a role that can plan but not apply.
      # A cancellation signals only the step's shell, so tfassert takes its place.
      - run: |
          scope=$(ci/scope.sh)
          exec tfassert plan --all ${scope:+"$scope"} --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shards/${{ matrix.shard }}
        env:
          MODE: ${{ github.event_name == 'pull_request' && 'preview' || github.event_name == 'push' && 'deploy' || 'drift' }}
          TARGET: origin/${{ github.base_ref }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: results-${{ matrix.shard }}
          path: shards/*/results # The wildcard keeps the shard's folder in the artifact.
          overwrite: true
      - if: github.event_name == 'push'
        run: ci/plans.sh seal shards/${{ matrix.shard }} plans.enc
        env:
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
      - if: github.event_name == 'push'
        uses: actions/upload-artifact@v6
        with:
          name: plans-${{ matrix.shard }}
          path: plans.enc
          overwrite: true
          retention-days: 3

  report:
    needs: plan
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    outputs:
      changes: ${{ steps.report.outputs.changes }}
    steps:
      - uses: actions/checkout@v6
      - run: ci/install.sh
      - uses: actions/download-artifact@v7
        with:
          pattern: results-*
          merge-multiple: true
          path: shards
      - id: report
        if: github.event_name != 'schedule'
        run: tfassert report shards/*
      - name: Fail on drift
        if: github.event_name == 'schedule'
        run: tfassert report shards/* --fail-on changes
      # The token of a pull request from a fork cannot comment.
      - name: Comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        run: ci/comment.sh github shards/*
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}

  apply:
    needs: [plan, report]
    if: github.event_name == 'push' && needs.report.outputs.changes == 'true'
    runs-on: ubuntu-latest
    environment: production
    strategy:
      fail-fast: false
      matrix:
        shard: *shards
    steps:
      - uses: actions/checkout@v6
      - run: ci/install.sh
      - uses: actions/download-artifact@v7
        with:
          name: plans-${{ matrix.shard }}
      - run: ci/plans.sh open plans.enc
        env:
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
      # Sign in to your cloud here, with the role that applies.
      - run: exec ci/plans.sh apply shards/${{ matrix.shard }}
      - if: failure() || cancelled()
        run: ci/plans.sh rescue shards/${{ matrix.shard }} rescued.enc
        env:
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
      - if: failure() || cancelled()
        uses: actions/upload-artifact@v6
        with:
          name: rescued-${{ matrix.shard }}-${{ github.run_attempt }}
          path: rescued.enc

  record:
    needs: [report, apply]
    if: >-
      !cancelled() && github.event_name == 'push' && needs.report.result == 'success'
      && (needs.apply.result == 'success' || needs.report.outputs.changes == 'false')
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - run: git push --force origin HEAD:refs/heads/tfassert/applied
