#!/usr/bin/env bash
# Usage: plans.sh seal DIR FILE | plans.sh open FILE | plans.sh apply DIR | plans.sh rescue DIR FILE
# Carries an --out folder to the apply job in one encrypted file, and what a failed apply leaves back out of it.
# Plans and states hold secrets in clear text, and many more people can download an artifact than should read those.
# tar also keeps hidden files and modes.
set -euo pipefail

temp=${TMPDIR:-/tmp}

cipher() { openssl enc -aes-256-cbc -pbkdf2 -pass env:PLAN_KEY "$@"; }

# Azure Pipelines passes the text "$(PLAN_KEY)" when the variable is not defined, so any value will not do.
key=${PLAN_KEY:-}
if [ "$1" != apply ] && [ "${#key}" -lt 32 ]; then
	echo "Set the secret PLAN_KEY to 32 or more random characters, such as the output of: openssl rand -hex 32" >&2
	exit 1
fi

case $1 in
seal) tar -czf - "$2" | cipher -out "$3" ;;
open) cipher -d -in "$2" | tar -xzf - ;;
apply)
	# An agent signals one process, so each exec hands that place on to tfassert. Terraform inherits the lock.
	exec flock --no-fork apply.lock tfassert apply --out "$2"
	;;
rescue)
	# An agent kills tfassert 10 seconds after a cancellation, and ends the job after 5 minutes. Terraform may still be saving its state.
	flock --wait 240 apply.lock true || echo "Terraform is still running, so its state may be incomplete and locked." >&2
	shopt -s nullglob
	mapfile -d '' states < <(find . -type f -name 'errored*.tfstate' -print0)
	states+=("$temp"/errored-*.tfstate)
	for state in "${states[@]}"; do
		echo "Keeping $state, a state that its backend refused, in $3." >&2
	done
	mkdir -p "$2"
	# Exit code 1 means that a file changed meanwhile.
	{ tar -czf - "$2" "${states[@]}" || [ $? = 1 ]; } | cipher -out "$3"
	;;
*) exit 1 ;;
esac
