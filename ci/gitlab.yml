# One stage of a user's pipeline: plan, report, and apply after approval. docs/guides/ci.md says how to include it.
spec:
  inputs:
    stage:
      description: The stage's name, and that of its environment.
    version:
      description: The tag or commit of tfassert, as in the address of this file.
    terraform:
      description: terraform@VERSION or tofu@VERSION.
    after:
      description: The stage that must be applied first.
      default: none
    arguments:
      description: What tfassert plan is given, quoted as for a shell.
      default: --all
    sign-in:
      description: Shell commands that sign in to the cloud. TFASSERT_JOB is plan or apply.
      default: ""
    audience:
      description: The audience of ID_TOKEN, which those commands can use.
      default: $CI_SERVER_URL
    approval:
      description: With on_success, the stage is applied without asking.
      options: [manual, on_success]
      default: manual
    shards:
      type: number
      default: 1
    pipeline-stage:
      description: The entry of the pipeline's stages that holds these jobs.
      default: deploy
---
".tfassert-$[[ inputs.stage ]]":
  stage: $[[ inputs.pipeline-stage ]]
  image: golang:1.26-trixie
  variables:
    GIT_DEPTH: "0"
    TFASSERT_STAGE: $[[ inputs.stage ]]
    TFASSERT_BRANCH: $CI_DEFAULT_BRANCH
    TFASSERT_ARGUMENTS: $[[ inputs.arguments ]]
    TFASSERT_SIGN_IN:
      value: $[[ inputs.sign-in ]]
      expand: false
  id_tokens:
    ID_TOKEN:
      aud: $[[ inputs.audience ]]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - apt-get update && apt-get install --yes glab jq unzip
    - export TFASSERT_SHARD="${CI_NODE_INDEX:-1}/$CI_NODE_TOTAL"
    - ci="${TMPDIR:-/tmp}/tfassert-$CI_JOB_ID"
    - git init --quiet "$ci"
    - git -C "$ci" fetch --quiet --depth=1 https://github.com/terraformproviderassert/terraform-provider-assert '$[[ inputs.version ]]'
    - git -C "$ci" checkout --quiet FETCH_HEAD
    - '"$ci/ci/scripts/install.sh" "$[[ inputs.terraform ]]"'

"$[[ inputs.stage ]]:plan":
  extends: .tfassert-$[[ inputs.stage ]]
  needs:
    - job: "$[[ inputs.after ]]:apply"
      optional: true
      artifacts: false
  parallel: $[[ inputs.shards ]]
  script:
    - exec "$ci/ci/scripts/plan.sh"
  artifacts:
    when: always
    expire_in: 7 days
    access: developer
    paths: [tfassert-ci/shards]

"$[[ inputs.stage ]]:report":
  extends: .tfassert-$[[ inputs.stage ]]
  needs: ["$[[ inputs.stage ]]:plan"]
  script:
    - exec "$ci/ci/scripts/report.sh"
  artifacts:
    when: always
    access: developer
    expose_as: Plans
    paths: [tfassert-ci/report/results/summary.md]
    reports:
      dotenv: tfassert-ci/outputs.env
      terraform: tfassert-ci/report/results/gitlab-terraform.json
      junit: tfassert-ci/junit.xml

# GitLab decides on rules before any job has run, so they cannot read the report's output. The script does.
"$[[ inputs.stage ]]:apply":
  extends: .tfassert-$[[ inputs.stage ]]
  needs: ["$[[ inputs.stage ]]:plan", "$[[ inputs.stage ]]:report"]
  parallel: $[[ inputs.shards ]]
  environment: $[[ inputs.stage ]]
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: $[[ inputs.approval ]]
  # The job's own timeout, 60 minutes by default, would skip after_script and the artifacts.
  timeout: 3h
  variables:
    RUNNER_SCRIPT_TIMEOUT: 160m
  script:
    - if [ "$tfassert_apply" = false ]; then echo "Nothing to apply."; exit 0; fi
    - exec "$ci/ci/scripts/apply.sh"
  after_script:
    - TFASSERT_SHARD="${CI_NODE_INDEX:-1}/$CI_NODE_TOTAL" "${TMPDIR:-/tmp}/tfassert-$CI_JOB_ID/ci/scripts/finish.sh"
  artifacts:
    when: on_failure
    expire_in: 90 days
    access: developer
    paths: [tfassert-ci/rescued]
