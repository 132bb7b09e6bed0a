# Save as .gitlab-ci.yml. Needs the variable PLAN_KEY, the environments dev and prod, and pushes by the job token.
variables:
  TFASSERT_ONLY: { value: "", description: Only these roots }

include:
  - remote: https://raw.githubusercontent.com/terraformproviderassert/terraform-provider-assert/v0.1.0/ci/gitlab.yml
    inputs:
      stage: dev
      version: v0.1.0
      terraform: terraform@1.15.5
      arguments: --all --except 'prod/*'
      approval: on_success
      sign-in: export CLOUD_ROLE="dev-$TFASSERT_JOB" # Sign in to your cloud here.

  - remote: https://raw.githubusercontent.com/terraformproviderassert/terraform-provider-assert/v0.1.0/ci/gitlab.yml
    inputs:
      stage: prod
      after: dev
      version: v0.1.0
      terraform: terraform@1.15.5
      arguments: --all --only 'prod/*'
      sign-in: export CLOUD_ROLE="prod-$TFASSERT_JOB"
