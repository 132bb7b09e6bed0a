#!/usr/bin/env bash
# Applies one shard's plans, unless another run has had its turn since they were made. finish.sh must follow.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
. "$scripts/record.sh"

kept=$(last_attempts "${shard%/*}")
[ -f "$kept/plans.enc" ] || die "The plans of shard $shard are missing, or have expired. Start a new run."
"$scripts/sealed.sh" open "$kept/plans.enc"
sign_in apply

start() {
	take_turn "$(cat "$kept/seen")"
	mark running true
	mark ended false
}
update_record start "Start to apply shard $shard"
echo "${record[run]}" >$work/started

# An agent signals one process, so each exec hands that place on to tfassert. Terraform inherits the lock.
TF_CLI_ARGS_apply="-lock-timeout=10m ${TF_CLI_ARGS_apply:-}" \
	exec flock --no-fork $work/apply.lock tfassert apply --out=$work/out
