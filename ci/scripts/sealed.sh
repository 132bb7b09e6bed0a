#!/usr/bin/env bash
# Usage: sealed.sh seal FILE PATH... | sealed.sh open FILE | sealed.sh check
# Packs paths into one file that PLAN_KEY encrypts. Plans and states hold secrets in clear text, and many more people can
# download an artifact than should read those. tar also keeps hidden files and modes.
set -euo pipefail

cipher() { openssl enc -aes-256-cbc -pbkdf2 -pass env:PLAN_KEY "$@"; }

# Azure Pipelines passes the text "$(PLAN_KEY)" when the variable is not defined, so any value will not do.
key=${PLAN_KEY:-}
if [ "${#key}" -lt 32 ]; then
	echo "Set the secret PLAN_KEY to 32 or more random characters, such as the output of: openssl rand -hex 32" >&2
	exit 1
fi

case $1 in
# Exit code 1 of tar means that a file changed meanwhile.
seal) { tar -czf - -- "${@:3}" || [ $? = 1 ]; } | cipher -out "$2" ;;
open) cipher -d -in "$2" | tar -xzf - ;;
check) ;;
*) exit 1 ;;
esac
