#!/usr/bin/env bash
# Follows apply.sh, however that ended. It keeps any state that a backend refused, and records how the shard has done.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
. "$scripts/record.sh"

mkdir -p $work/rescued
[ -f $work/started ] || exit 0

# An agent kills tfassert 10 seconds after a cancellation, and ends the job after 5 minutes.
# Terraform may still be saving its state.
is_running=false
flock --wait 240 $work/apply.lock true || is_running=true
holds() { jq --exit-status ".command == \"apply\" and ($1)" $work/out/results/result.json &>/dev/null && echo true || echo false; }
passed=$(holds .passed)
# Only an apply that got further can make the next round differ from this one.
again=$(holds '.waiting_count > 0 and any(.roots[]; .status == "applied")')

if [ "$passed" = false ]; then
	mapfile -d '' states < <(find . -type f -name 'errored*.tfstate' -print0)
	shopt -s nullglob
	states+=("${TMPDIR:-/tmp}"/errored-*.tfstate)
	for state in "${states[@]}"; do
		echo "Keeping $state, a state that its backend refused." >&2
	done
	"$scripts/sealed.sh" seal "$work/rescued/shard-${shard%/*}.enc" $work/out "${states[@]}"
fi
[ $is_running = false ] || die "Terraform is still running, so its state may be incomplete and locked."

end() {
	[ "${record[run]}" = "$(cat $work/started)" ] ||
		die "The branch tfassert/$stage was deleted during this apply. Delete it again, and start a new run."
	mark running false
	mark ended true
	mark passed "$passed"
	mark again "$again"
	if has_all_shards passed; then mark_applied; fi
}
update_record end "End the apply of shard $shard"

# A root that changes in every plan can make those after it wait in every round.
max_rounds=10
if has_all_shards ended && [ -n "${record[again]}" ]; then
	if is_partial || [ "${record[round]}" -ge $max_rounds ]; then
		echo "Some roots need another round. Start a new run for them."
	else
		start_next_round
	fi
fi
