# One stage of a user's pipeline: plan, report, and apply after approval. docs/guides/ci.md says how to call it.
# The caller must name this repository tfassert among its resources.
parameters:
  - name: stage # Also the name of its environment. It may have letters, digits and _.
    type: string
  - name: terraform # terraform@VERSION or tofu@VERSION
    type: string
  - name: after # The stage that must be applied first.
    type: string
    default: ""
  - name: arguments # What tfassert plan is given, quoted as for a shell.
    type: string
    default: --all
  - name: only # Patterns of roots, for a run by hand.
    type: string
    default: ""
  - name: signIn # Steps that sign in to the cloud. The variable TFASSERT_JOB is plan or apply.
    type: stepList
    default: []
  - name: variables # NAME=VALUE lines for Terraform's environment, which secret variables do not reach by themselves.
    type: string
    default: ""
  - name: branch
    type: string
    default: main
  - name: shards
    type: number
    default: 1

stages:
  - stage: ${{ parameters.stage }}_plan
    ${{ if eq(parameters.after, '') }}:
      dependsOn: []
    ${{ else }}:
      dependsOn: ["${{ parameters.after }}_plan", "${{ parameters.after }}_apply"]
      # An approval that times out skips its stage, so the absence of a failure is not enough.
      condition: >-
        and(not(canceled()), or(
        in(variables['Build.Reason'], 'Schedule', 'PullRequest'),
        eq(dependencies.${{ parameters.after }}_apply.result, 'Succeeded'),
        and(eq(dependencies.${{ parameters.after }}_plan.result, 'Succeeded'),
        eq(dependencies.${{ parameters.after }}_plan.outputs['report.report.tfassert_apply'], 'false'))))
    variables:
      TFASSERT_STAGE: ${{ parameters.stage }}
      TFASSERT_BRANCH: ${{ parameters.branch }}
      TFASSERT_ARGUMENTS: ${{ parameters.arguments }}
      TFASSERT_ONLY: ${{ parameters.only }}
      TFASSERT_JOB: plan
      TFASSERT_COMMIT: $[ resources.repositories.tfassert.version ]
    jobs:
      - job: plan
        timeoutInMinutes: "0" # As long as the agent allows. The default is 60.
        strategy:
          parallel: ${{ parameters.shards }}
        steps:
          - template: azure-setup.yml
            parameters:
              terraform: ${{ parameters.terraform }}
          - ${{ parameters.signIn }}
          # A cancellation signals only the step's shell, so the script takes its place.
          - bash: exec "$AGENT_TEMPDIRECTORY/tfassert/ci/scripts/plan.sh"
            displayName: Plan
            env:
              TFASSERT_SHARD: $(System.JobPositionInPhase)/$(System.TotalJobsInPhase)
              TFASSERT_VARIABLES: ${{ parameters.variables }}
              PLAN_KEY: $(PLAN_KEY)
          - publish: tfassert-ci/shards
            artifact: tfassert-${{ parameters.stage }}-$(System.JobPositionInPhase)-$(System.JobAttempt)
            condition: succeededOrFailed()

      - job: report
        dependsOn: plan
        condition: succeededOrFailed()
        steps:
          - template: azure-setup.yml
            parameters:
              terraform: ""
          - task: DownloadPipelineArtifact@2
            inputs:
              itemPattern: tfassert-${{ parameters.stage }}-*/**
              targetPath: $(Build.SourcesDirectory)/tfassert-ci/shards
          - bash: exec "$AGENT_TEMPDIRECTORY/tfassert/ci/scripts/report.sh"
            name: report
            displayName: Report
            env:
              SYSTEM_ACCESSTOKEN: $(System.AccessToken)

  - stage: ${{ parameters.stage }}_apply
    dependsOn: ${{ parameters.stage }}_plan
    condition: >-
      and(not(canceled()), eq(dependencies.${{ parameters.stage }}_plan.result, 'Succeeded'),
      eq(dependencies.${{ parameters.stage }}_plan.outputs['report.report.tfassert_apply'], 'true'))
    variables:
      TFASSERT_STAGE: ${{ parameters.stage }}
      TFASSERT_BRANCH: ${{ parameters.branch }}
      TFASSERT_ONLY: ${{ parameters.only }}
      TFASSERT_JOB: apply
      TFASSERT_COMMIT: $[ resources.repositories.tfassert.version ]
    jobs:
      # Only a deployment job can name an environment, and only a plain job can be split.
      - deployment: approval
        environment: ${{ parameters.stage }}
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
          parallel: ${{ parameters.shards }}
        steps:
          - template: azure-setup.yml
            parameters:
              terraform: ${{ parameters.terraform }}
          - task: DownloadPipelineArtifact@2
            inputs:
              itemPattern: tfassert-${{ parameters.stage }}-$(System.JobPositionInPhase)-*/**
              targetPath: $(Build.SourcesDirectory)/tfassert-ci/shards
          - ${{ parameters.signIn }}
          - bash: exec "$AGENT_TEMPDIRECTORY/tfassert/ci/scripts/apply.sh"
            displayName: Apply
            env:
              TFASSERT_SHARD: $(System.JobPositionInPhase)/$(System.TotalJobsInPhase)
              TFASSERT_VARIABLES: ${{ parameters.variables }}
              PLAN_KEY: $(PLAN_KEY)
              SYSTEM_ACCESSTOKEN: $(System.AccessToken)
          - bash: exec "$AGENT_TEMPDIRECTORY/tfassert/ci/scripts/finish.sh"
            displayName: Record
            condition: always()
            env:
              TFASSERT_SHARD: $(System.JobPositionInPhase)/$(System.TotalJobsInPhase)
              PLAN_KEY: $(PLAN_KEY)
              SYSTEM_ACCESSTOKEN: $(System.AccessToken)
          - publish: tfassert-ci/rescued
            artifact: rescued-${{ parameters.stage }}-$(System.JobPositionInPhase)-$(System.JobAttempt)
            condition: not(succeeded())
