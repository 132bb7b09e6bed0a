# One stage of a user's pipeline: plan, report, and apply after approval. docs/guides/ci.md says how to call it.
name: Stage

on:
  workflow_call:
    inputs:
      stage:
        description: The stage's name, and that of the environment which approves its applies.
        type: string
        required: true
      terraform:
        description: terraform@VERSION or tofu@VERSION.
        type: string
        required: true
      arguments:
        description: What tfassert plan is given, quoted as for a shell.
        type: string
        default: --all
      only:
        description: Patterns of roots, for a run by hand.
        type: string
        default: ""
      sign-in:
        description: Shell commands that sign in to the cloud. TFASSERT_JOB is plan or apply.
        type: string
        default: ""
      branch:
        description: The branch that is deployed.
        type: string
        default: main
      shards:
        description: The numbers of the shards, as a JSON list that counts from 1.
        type: string
        default: "[1]"
      runs-on:
        description: The label of a Linux runner.
        type: string
        default: ubuntu-latest
    secrets:
      PLAN_KEY:
        description: 32 or more random characters, which encrypt the saved plans.
      TFASSERT_VARIABLES:
        description: NAME=VALUE lines for Terraform's environment.

env:
  TFASSERT_STAGE: ${{ inputs.stage }}
  TFASSERT_BRANCH: ${{ inputs.branch }}
  TFASSERT_ARGUMENTS: ${{ inputs.arguments }}
  TFASSERT_ONLY: ${{ inputs.only }}
  TFASSERT_SIGN_IN: ${{ inputs.sign-in }}

jobs:
  plan:
    runs-on: ${{ inputs.runs-on }}
    permissions:
      contents: read
      id-token: write
    strategy: &shards
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(inputs.shards) }}
    env:
      TFASSERT_JOB: plan
      TFASSERT_SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - &checkout
        uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - &go
        uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      # A reusable workflow cannot name an action at its own commit, so this does what ci/action.yml does.
      - &install
        name: Install tfassert
        env:
          REPOSITORY: ${{ job.workflow_repository }}
          COMMIT: ${{ job.workflow_sha }}
          TERRAFORM: ${{ inputs.terraform }}
        run: |
          git init --quiet "$RUNNER_TEMP/tfassert"
          cd "$RUNNER_TEMP/tfassert"
          git fetch --quiet --depth=1 "$GITHUB_SERVER_URL/$REPOSITORY" "${COMMIT:?}"
          git checkout --quiet FETCH_HEAD
          ci/scripts/install.sh "$TERRAFORM"
      - &sign-in
        name: Sign in
        if: hashFiles('.github/actions/tfassert-sign-in/action.yml') != ''
        uses: ./.github/actions/tfassert-sign-in
      # A cancellation signals only the step's shell, so the script takes its place.
      - name: Plan
        run: exec "$RUNNER_TEMP/tfassert/ci/scripts/plan.sh"
        env:
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
          TFASSERT_VARIABLES: ${{ secrets.TFASSERT_VARIABLES }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: tfassert-${{ inputs.stage }}.${{ matrix.shard }}
          path: tfassert-ci/shards
          overwrite: true
          retention-days: 7

  report:
    needs: plan
    if: ${{ !cancelled() }}
    runs-on: ${{ inputs.runs-on }}
    permissions:
      actions: write
      contents: write
      pull-requests: write
    outputs:
      apply: ${{ steps.report.outputs.tfassert_apply }}
    steps:
      - *checkout
      - *go
      - *install
      - uses: actions/download-artifact@v7
        with:
          pattern: tfassert-${{ inputs.stage }}.*
          merge-multiple: true
          path: tfassert-ci/shards
      - name: Report
        id: report
        run: exec "$RUNNER_TEMP/tfassert/ci/scripts/report.sh"
        env:
          GH_TOKEN: ${{ github.token }}

  apply:
    needs: report
    if: needs.report.outputs.apply == 'true'
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ inputs.stage }}
    permissions:
      actions: write
      contents: write
      id-token: write
    strategy: *shards
    env:
      TFASSERT_JOB: apply
      TFASSERT_SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - *checkout
      - *go
      - *install
      - uses: actions/download-artifact@v7
        with:
          name: tfassert-${{ inputs.stage }}.${{ matrix.shard }}
          path: tfassert-ci/shards
      - *sign-in
      - name: Apply
        run: exec "$RUNNER_TEMP/tfassert/ci/scripts/apply.sh"
        env:
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
          TFASSERT_VARIABLES: ${{ secrets.TFASSERT_VARIABLES }}
          GH_TOKEN: ${{ github.token }}
      - name: Record
        if: always()
        run: exec "$RUNNER_TEMP/tfassert/ci/scripts/finish.sh"
        env:
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
          GH_TOKEN: ${{ github.token }}
      - if: failure() || cancelled()
        uses: actions/upload-artifact@v6
        with:
          name: rescued-${{ inputs.stage }}-${{ matrix.shard }}-${{ github.run_attempt }}
          path: tfassert-ci/rescued
          if-no-files-found: ignore
