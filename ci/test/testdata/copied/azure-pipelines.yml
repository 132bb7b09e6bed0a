# Save at the top of the repository, beside a copy of the ci folder. Needs the secret variable PLAN_KEY,
# an environment named production with an approval check, and the right of the build service to create the branch tfassert/applied.
trigger: [main]

schedules:
  - cron: "17 3 * * *"
    displayName: Drift
    branches:
      include: [main]
    always: "true"

pool:
  vmImage: ubuntu-latest

variables:
  shards: "2"
  deploys: $[and(eq(variables['Build.SourceBranch'], 'refs/heads/main'), ne(variables['Build.Reason'], 'Schedule'))]

stages:
  - stage: plan
    jobs:
      - job: plan
        timeoutInMinutes: "0" # As long as the agent allows. The default is 60.
        strategy:
          parallel: ${{ variables.shards }}
        steps:
          - checkout: self
            fetchDepth: "0"
          - bash: ci/install.sh
          # Sign in to your cloud here, with a role that can plan but not apply.
          # A cancellation signals only the step's shell, so tfassert takes its place.
          - bash: |
              export MODE=drift TARGET="origin/${SYSTEM_PULLREQUEST_TARGETBRANCH#refs/heads/}"
              if [ "$BUILD_REASON" = PullRequest ]; then MODE=preview; elif [ "$DEPLOYS" = True ]; then MODE=deploy; fi
              scope=$(ci/scope.sh) || exit
              exec tfassert plan --all ${scope:+"$scope"} --shard $(System.JobPositionInPhase)/$(System.TotalJobsInPhase)
          - publish: tfassert-out/results
            artifact: results-$(System.JobPositionInPhase)-$(System.JobAttempt)
            condition: succeededOrFailed()
          - bash: ci/plans.sh seal tfassert-out plans.enc
            condition: and(succeeded(), eq(variables['deploys'], 'true'))
            env:
              PLAN_KEY: $(PLAN_KEY)
          - publish: plans.enc
            artifact: plans-$(System.JobPositionInPhase)-$(System.JobAttempt)
            condition: and(succeeded(), eq(variables['deploys'], 'true'))

      - job: report
        dependsOn: plan
        condition: succeededOrFailed()
        steps:
          - bash: ci/install.sh
          - task: DownloadPipelineArtifact@2
            inputs:
              itemPattern: results-*/**
              targetPath: $(Agent.TempDirectory)/attempts
          - bash: ci/last-attempts.sh "$(Agent.TempDirectory)/attempts" shards
          - bash: tfassert report shards/*
            name: report
            condition: and(succeeded(), ne(variables['Build.Reason'], 'Schedule'))
          - bash: tfassert report shards/* --fail-on changes
            displayName: Fail on drift
            condition: and(succeeded(), eq(variables['Build.Reason'], 'Schedule'))

  - stage: apply
    dependsOn: plan
    condition: and(succeeded(), eq(variables['deploys'], 'true'), eq(dependencies.plan.outputs['report.report.changes'], 'true'))
    jobs:
      # Only a deployment job can name an environment, and only a plain job can be split.
      - deployment: approval
        environment: production
        strategy:
          runOnce:
            deploy:
              steps:
                - download: none
                - bash: echo Approved.

      - job: apply
        dependsOn: approval
        timeoutInMinutes: "0"
        strategy:
          parallel: ${{ variables.shards }}
        steps:
          - bash: ci/install.sh
          - task: DownloadPipelineArtifact@2
            inputs:
              itemPattern: plans-$(System.JobPositionInPhase)-*/**
              targetPath: $(Agent.TempDirectory)/attempts
          - bash: ci/last-attempts.sh "$(Agent.TempDirectory)/attempts" "$(Agent.TempDirectory)/plans"
          - bash: ci/plans.sh open "$(Agent.TempDirectory)/plans/$(System.JobPositionInPhase)/plans.enc"
            env:
              PLAN_KEY: $(PLAN_KEY)
          # Sign in to your cloud here, with the role that applies.
          - bash: exec ci/plans.sh apply tfassert-out
          - bash: ci/plans.sh rescue tfassert-out rescued.enc
            condition: not(succeeded())
            env:
              PLAN_KEY: $(PLAN_KEY)
          - publish: rescued.enc
            artifact: rescued-$(System.JobPositionInPhase)-$(System.JobAttempt)
            condition: not(succeeded())

  # An approval that times out skips its stage, so the absence of a failure is not enough.
  - stage: record
    dependsOn: [plan, apply]
    condition: >-
      and(not(canceled()), eq(variables['deploys'], 'true'), eq(dependencies.plan.result, 'Succeeded'),
      or(eq(dependencies.apply.result, 'Succeeded'), eq(dependencies.plan.outputs['report.report.changes'], 'false')))
    jobs:
      - job: record
        steps:
          - checkout: self
            fetchDepth: "0"
            persistCredentials: "true"
          - bash: git push --force origin HEAD:refs/heads/tfassert/applied
