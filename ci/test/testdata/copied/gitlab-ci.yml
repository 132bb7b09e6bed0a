# Save as .gitlab-ci.yml, beside a copy of the ci folder. Needs the protected, masked variable PLAN_KEY, the masked variable GITLAB_TOKEN,
# a protected environment named production, a nightly pipeline schedule on the default branch, and Git pushes allowed to the job token.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      variables: { MODE: drift }
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables: { MODE: preview }
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables: { MODE: deploy }

stages: [plan, report, apply, record]

variables:
  GIT_DEPTH: "0"

default:
  image: golang:1.26-trixie
  before_script:
    - apt-get update && apt-get install --yes glab jq unzip
    - ci/install.sh

plan:
  stage: plan
  parallel: &shards 2
  script:
    # Sign in to your cloud here, with a role that can plan but not apply.
    - scope=$(TARGET="$CI_MERGE_REQUEST_DIFF_BASE_SHA" ci/scope.sh)
    - tfassert plan --all ${scope:+"$scope"} --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX"
    - if [ "$MODE" = deploy ]; then ci/plans.sh seal "shards/$CI_NODE_INDEX" "plans-$CI_NODE_INDEX.enc"; fi
  artifacts:
    when: always
    expire_in: 3 days
    access: developer
    paths: [shards/*/results, plans-*.enc]

report:
  stage: report
  needs: [plan]
  when: always
  script:
    # The verdict comes from the second line, which also prints the report.
    - tfassert report shards/* --format junit > junit.xml || true
    - if [ "$MODE" = drift ]; then tfassert report shards/* --fail-on changes; else tfassert report shards/*; fi
  after_script:
    - if [ "$MODE" = preview ]; then GITLAB_HOST="$CI_SERVER_URL" COMMIT="$CI_COMMIT_SHA" ci/comment.sh gitlab shards/*; fi
  artifacts:
    when: always
    access: developer
    expose_as: Plans
    paths: [tfassert-out/results/summary.md]
    reports:
      dotenv: tfassert-out/results/gitlab.env
      terraform: tfassert-out/results/gitlab-terraform.json
      junit: junit.xml

# GitLab decides on rules before any job has run, so they cannot read the variable "changes". The script does.
apply:
  stage: apply
  needs: [plan, report]
  parallel: *shards
  environment: production
  rules:
    - if: $MODE == "deploy"
      when: manual
  # The job's own timeout, 60 minutes by default, would skip after_script and the artifacts.
  timeout: 3h
  variables:
    RUNNER_SCRIPT_TIMEOUT: 160m
  script:
    - if [ "$changes" = false ]; then echo "Nothing to apply."; exit 0; fi
    - ci/plans.sh open "plans-$CI_NODE_INDEX.enc"
    # Sign in to your cloud here, with the role that applies.
    - exec ci/plans.sh apply "shards/$CI_NODE_INDEX"
  after_script:
    - if [ "$CI_JOB_STATUS" != success ]; then ci/plans.sh rescue "shards/$CI_NODE_INDEX" "rescued-$CI_NODE_INDEX.enc"; fi
  artifacts:
    when: on_failure
    expire_in: 90 days
    access: developer
    paths: [rescued-*.enc]

record:
  stage: record
  needs: [apply]
  rules:
    - if: $MODE == "deploy"
  before_script: []
  script:
    - git push --force "$CI_REPOSITORY_URL" HEAD:refs/heads/tfassert/applied
