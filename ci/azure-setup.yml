# The first steps of each job in azure.yml.
parameters:
  - name: terraform
    type: string

steps:
  # A pull request's code gets no token that can push.
  - checkout: self
    fetchDepth: "0"
    persistCredentials: ${{ ne(variables['Build.Reason'], 'PullRequest') }}
  - bash: |
      set -e
      git init --quiet "$AGENT_TEMPDIRECTORY/tfassert"
      cd "$AGENT_TEMPDIRECTORY/tfassert"
      git fetch --quiet --depth=1 https://github.com/terraformproviderassert/terraform-provider-assert "${TFASSERT_COMMIT:?}"
      git checkout --quiet FETCH_HEAD
      ci/scripts/install.sh "$TERRAFORM"
    displayName: Install tfassert
    env:
      TERRAFORM: ${{ parameters.terraform }}
