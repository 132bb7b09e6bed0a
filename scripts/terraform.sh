#!/bin/sh
# Prints the path of the Terraform or OpenTofu to use: TF_ACC_TERRAFORM_PATH, else the one on PATH,
# else a pinned Terraform that it fetches into .cache/tools.
set -eu

version=1.15.5
root="$(cd "$(dirname "$0")/.." && pwd)"

if [ -n "${TF_ACC_TERRAFORM_PATH:-}" ]; then
	echo "$TF_ACC_TERRAFORM_PATH"
elif command -v terraform || command -v tofu; then
	:
elif command -v micromamba >/dev/null; then
	bin="$("$root/scripts/tool.sh" "terraform=$version")"
	echo "$bin/terraform"
else
	bin="$root/.cache/tools/hashicorp-terraform-$version"
	terraform="$bin/terraform$(go env GOEXE)"
	if [ ! -x "$terraform" ]; then
		mkdir -p "$bin"
		# hc-install verifies HashiCorp's signature on the release.
		go -C "$root/tools/external" tool hc-install install -version "$version" -path "$bin" terraform >&2 || {
			echo "Could not fetch Terraform $version. Put terraform or tofu on PATH, and try again." >&2
			exit 1
		}
	fi
	echo "$terraform"
fi
