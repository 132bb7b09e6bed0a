#!/usr/bin/env bash
# Installs Terraform and tfassert on a Linux agent that has Go. Plan and apply need the same Terraform version.
set -euo pipefail

terraform_version=1.15.5
tfassert_version=main # Pin a tag or a commit.

zip=$(mktemp)
curl --fail --silent --show-error --location --output "$zip" \
	"https://releases.hashicorp.com/terraform/$terraform_version/terraform_${terraform_version}_linux_$(go env GOARCH).zip"
unzip -q -o "$zip" terraform -d /usr/local/bin
GOBIN=/usr/local/bin go install "github.com/terraformproviderassert/terraform-provider-assert/cmd/tfassert@$tfassert_version"
