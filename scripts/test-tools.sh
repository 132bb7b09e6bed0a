#!/bin/sh
# Installs every tool that the tests need, but for Go, git and Terraform, and prints a PATH that has them.
set -eu

tool="$(dirname "$0")/tool.sh"

for package in powershell=7.6.6 actionlint=1.7.12; do
	bin="$("$tool" "$package")"
	PATH="$bin:$PATH"
done
# These come last, because each brings libraries and programs of its own.
for package in check-jsonschema=0.35.0 gh=2.102.0 glab=1.91.0 shellcheck=0.11.0; do
	bin="$("$tool" "$package")"
	PATH="$PATH:$bin"
done
for program in gpg:gnupg jq:jq flock:util-linux curl:curl unzip:unzip; do
	if ! command -v "${program%:*}" >/dev/null; then
		bin="$("$tool" "${program#*:}")"
		PATH="$PATH:$bin"
	fi
done
# The tests find these themselves, and start moto on loopback. Fetching them here keeps that out of their time limits.
"$tool" moto=5.1.22 >/dev/null
for provider in aws=6.46.0 random=3.9.0 tls=4.3.0 local=2.9.0 external=2.4.0; do
	"$tool" "terraform-provider-$provider" >/dev/null
done

echo "$PATH"
