name: Set up tfassert
description: Builds this version of tfassert and puts it on PATH, with Terraform or OpenTofu if you name one.

inputs:
  terraform:
    description: terraform@VERSION or tofu@VERSION. Without it, only tfassert is installed.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - shell: bash
      env:
        TERRAFORM: ${{ inputs.terraform }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/install.sh" "$TERRAFORM"
        echo "$GITHUB_ACTION_PATH/bin" >>"$GITHUB_PATH"
