# Save at the top of the repository. Needs the secret PLAN_KEY, and the environments dev and prod.
trigger: [main]
schedules:
  - { cron: "17 3 * * *", displayName: Drift, branches: { include: [main] }, always: "true" }
parameters:
  - { name: only, displayName: Only these roots, type: string, default: " " }
pool: { vmImage: ubuntu-latest }
resources:
  repositories:
    - { repository: tfassert, type: github, name: terraformproviderassert/terraform-provider-assert, ref: refs/tags/v0.1.0, endpoint: github }

stages:
  - template: ci/azure.yml@tfassert
    parameters:
      stage: dev
      terraform: terraform@1.15.5
      arguments: --all --except 'prod/*'
      only: ${{ parameters.only }}
      variables: TF_VAR_secret=$(DEV_SECRET)
      signIn: # Sign in to your cloud here.
        - bash: echo "##vso[task.setvariable variable=CLOUD_ROLE]dev-$TFASSERT_JOB"

  - template: ci/azure.yml@tfassert
    parameters:
      stage: prod
      after: dev
      terraform: terraform@1.15.5
      arguments: --all --only 'prod/*'
      only: ${{ parameters.only }}
      variables: TF_VAR_secret=$(PROD_SECRET)
      signIn:
        - bash: echo "##vso[task.setvariable variable=CLOUD_ROLE]prod-$TFASSERT_JOB"
