name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  # Not "stable": golangci-lint cannot read a Go newer than the one it was built with. Raise both together, and release.yml too.
  GO_VERSION: "1.26"

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.cli }} ${{ matrix.version }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, cli: terraform, version: 1.5.7 }
          - { os: ubuntu-latest, cli: terraform, version: 1.15.5, race: true }
          - { os: ubuntu-latest, cli: tofu, version: 1.9.1 }
          - { os: ubuntu-latest, cli: tofu, version: 1.11.5 }
          - { os: macos-latest, cli: terraform, version: 1.15.5 }
          - { os: macos-latest, cli: tofu, version: 1.11.5 }
          - { os: windows-latest, cli: terraform, version: 1.15.5 }
          - { os: windows-latest, cli: tofu, version: 1.11.5 }
    steps:
      - name: Keep the line ends of test files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ env.GO_VERSION }}
      - if: matrix.cli == 'terraform'
        uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: ${{ matrix.version }}
          terraform_wrapper: false
      - if: matrix.cli == 'tofu'
        uses: opentofu/setup-opentofu@v1
        with:
          tofu_version: ${{ matrix.version }}
          tofu_wrapper: false
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install the real providers, the mock of AWS and the other tools, and let no test skip for lack of one
        if: runner.os == 'Linux'
        run: |
          tools="$(scripts/test-tools.sh)"
          printf 'PATH=%s\nTFASSERT_TEST_ALL_TOOLS=1\n' "$tools" >>"$GITHUB_ENV"
      # The sample plans are other projects' files, which are not in the repository.
      - run: go test -race=${{ matrix.race == true }} -timeout 40m -skip '^TestSamplePlans$' ./...
        env:
          TF_ACC_TERRAFORM_PATH: ${{ matrix.cli }}
      - run: go -C validators test -race=${{ matrix.race == true }} ./...
        env:
          TF_ACC_TERRAFORM_PATH: ${{ matrix.cli }}

  validators:
    name: validators on the oldest Go
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: validators/go.mod
          cache-dependency-path: validators/go.sum
      - run: go test -skip '^TestAcc' ./...
        working-directory: validators

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ env.GO_VERSION }}
      - uses: golangci/golangci-lint-action@v9
        with:
          version: v2.12.2
          install-only: true
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false
      - run: make lint
      - name: Check that the reference pages are current
        run: |
          make docs
          git add --intent-to-add docs
          git diff --exit-code

  package:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ env.GO_VERSION }}
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          install-only: true
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false
      - uses: opentofu/setup-opentofu@v1
        with:
          tofu_version: 1.11.5
          tofu_wrapper: false
      - run: go test -tags release -timeout 40m -run 'Snapshot|Install|Validators' ./tools/release -all-platforms
        env:
          TFASSERT_TEST_ALL_TOOLS: "1"
