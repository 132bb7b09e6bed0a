# Save as .github/workflows/terraform.yml. Needs the secret PLAN_KEY, and the environments dev and prod.
name: Terraform
on:
  pull_request:
  merge_group:
  push: { branches: [main] }
  schedule: [{ cron: "17 3 * * *" }]
  workflow_dispatch:
    inputs: { only: { description: Only these roots, type: string } }
permissions: { actions: write, contents: write, id-token: write, pull-requests: write }

jobs:
  dev:
    uses: terraformproviderassert/terraform-provider-assert/.github/workflows/stage.yml@v0.1.0
    with:
      stage: dev
      terraform: terraform@1.15.5
      arguments: --all --except 'prod/*'
      only: ${{ inputs.only }}
      sign-in: export CLOUD_ROLE="dev-$TFASSERT_JOB" # Sign in to your cloud here.
    secrets:
      PLAN_KEY: ${{ secrets.PLAN_KEY }}
      TFASSERT_VARIABLES: TF_VAR_secret=${{ secrets.DEV_SECRET }}

  prod:
    needs: dev
    # Only an apply must wait for dev to pass.
    if: ${{ !cancelled() && (needs.dev.result == 'success' || github.event_name == 'schedule' || github.event_name == 'pull_request' || github.event_name == 'merge_group') }}
    uses: terraformproviderassert/terraform-provider-assert/.github/workflows/stage.yml@v0.1.0
    with:
      stage: prod
      terraform: terraform@1.15.5
      arguments: --all --only 'prod/*'
      only: ${{ inputs.only }}
      sign-in: export CLOUD_ROLE="prod-$TFASSERT_JOB"
    secrets:
      PLAN_KEY: ${{ secrets.PLAN_KEY }}
      TFASSERT_VARIABLES: TF_VAR_secret=${{ secrets.PROD_SECRET }}
