version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["**/internal/base/**", "!$test"]
          deny: &ours
            - pkg: github.com/terraformproviderassert/terraform-provider-assert
              desc: imports go one way, as docs/architecture.md shows
          allow:
            - github.com/terraformproviderassert/terraform-provider-assert/internal/base/
        check:
          list-mode: lax
          files: ["**/internal/check/**", "!$test"]
          deny: *ours
          allow:
            - github.com/terraformproviderassert/terraform-provider-assert/internal/base/
            - github.com/terraformproviderassert/terraform-provider-assert/internal/check/
        provider:
          list-mode: lax
          files: ["**/internal/provider/**", "${base-path}/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/terraformproviderassert/terraform-provider-assert/internal/base/
            - github.com/terraformproviderassert/terraform-provider-assert/internal/check
            - github.com/terraformproviderassert/terraform-provider-assert/internal/provider
        report:
          list-mode: lax
          files: ["**/internal/report/**", "!$test"]
          deny: *ours
          allow:
            - github.com/terraformproviderassert/terraform-provider-assert/internal/base/
            - github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate$
            - github.com/terraformproviderassert/terraform-provider-assert/internal/report
        terraform:
          list-mode: lax
          files: ["**/internal/terraform/**", "!$test"]
          deny: *ours
          allow:
            - github.com/terraformproviderassert/terraform-provider-assert/internal/base/
            - github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate$
            - github.com/terraformproviderassert/terraform-provider-assert/internal/provider/predicate$
            - github.com/terraformproviderassert/terraform-provider-assert/internal/report/result$
            - github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/
        policy:
          list-mode: lax
          files: ["**/internal/policy/**", "!$test"]
          deny: *ours
          allow:
            - github.com/terraformproviderassert/terraform-provider-assert/internal/base/
            - github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate$
            - github.com/terraformproviderassert/terraform-provider-assert/internal/policy
            - github.com/terraformproviderassert/terraform-provider-assert/internal/report/result$
            - github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/
            - github.com/terraformproviderassert/terraform-provider-assert/packs$
        project:
          list-mode: lax
          files: ["**/internal/project/**", "!$test"]
          deny: *ours
          allow:
            - github.com/terraformproviderassert/terraform-provider-assert/internal/base/
            - github.com/terraformproviderassert/terraform-provider-assert/internal/check
            - github.com/terraformproviderassert/terraform-provider-assert/internal/policy
            - github.com/terraformproviderassert/terraform-provider-assert/internal/project
            - github.com/terraformproviderassert/terraform-provider-assert/internal/report/result$
            - github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/
        pipeline:
          list-mode: lax
          files: ["**/internal/pipeline/**", "!$test"]
          deny: *ours
          allow:
            - github.com/terraformproviderassert/terraform-provider-assert/internal/base/
            - github.com/terraformproviderassert/terraform-provider-assert/internal/check
            - github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline
            - github.com/terraformproviderassert/terraform-provider-assert/internal/policy
            - github.com/terraformproviderassert/terraform-provider-assert/internal/project
            - github.com/terraformproviderassert/terraform-provider-assert/internal/report
            - github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/
        command:
          list-mode: lax
          files: ["**/internal/command/**", "**/cmd/**", "!$test"]
          deny: *ours
          allow:
            - github.com/terraformproviderassert/terraform-provider-assert/internal/base/
            - github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate$
            - github.com/terraformproviderassert/terraform-provider-assert/internal/command
            - github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline
            - github.com/terraformproviderassert/terraform-provider-assert/internal/policy
            - github.com/terraformproviderassert/terraform-provider-assert/internal/project
            - github.com/terraformproviderassert/terraform-provider-assert/internal/report
            - github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/
        json:
          list-mode: lax
          files: ["**/internal/**", "!$test"]
          deny:
            - pkg: encoding/json
              desc: the project has one JSON library, go-json-experiment, which refuses repeated keys and matches names exactly
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    thelper:
      tb:
        name: false
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
