#!/usr/bin/env bash
# Usage: install.sh [terraform@VERSION | tofu@VERSION]
# Builds the tfassert of this checkout into ci/bin, and puts Terraform or OpenTofu beside it. It needs Linux and Go.
set -euo pipefail

ci=$(cd "$(dirname "$0")/.." && pwd)
CGO_ENABLED=0 go -C "$ci/.." build -ldflags='-s -w' -o "$ci/bin/" ./cmd/tfassert
[ -n "${1:-}" ] || exit 0

program=${1%@*} version=${1#*@}
case $1 in
terraform@?*) release=https://releases.hashicorp.com/terraform/$version ;;
tofu@?*) release=https://github.com/opentofu/opentofu/releases/download/v$version ;;
*)
	echo "Error: name the program as terraform@VERSION or tofu@VERSION." >&2
	exit 1
	;;
esac
archive=${program}_${version}_linux_$(go env GOARCH).zip
cd "$(mktemp -d)"
for file in "$archive" "${program}_${version}_SHA256SUMS"; do
	curl --fail --silent --show-error --location --retry 3 --output "$file" "$release/$file"
done
sha256sum --check --ignore-missing --quiet ./*_SHA256SUMS
unzip -q -o "$archive" "$program" -d "$ci/bin"
