#!/usr/bin/env bash
# Plans one shard, and leaves its results and its encrypted plans in tfassert-ci/shards. The report gives the verdict.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
. "$scripts/record.sh"

# await_turn waits for an earlier run's apply, since plans that are made meanwhile would be out of date.
await_turn() {
	local deadline=$((SECONDS + ${TFASSERT_WAIT_SECONDS:-1800}))
	read_record
	while [ -n "${record[running]}" ]; do
		[ "$SECONDS" -lt "$deadline" ] || die "Run ${record[run]% *} is still applying $stage." \
			"If it has ended, delete the branch tfassert/$stage, and start a new run."
		echo "Waiting for run ${record[run]% *}, which is applying $stage."
		sleep 10
		read_record
	done
	refuse_older_run
}

# refuse_removed_roots does for a run without --changed-since what only that flag can: it finds abandoned states.
refuse_removed_roots() {
	local errors
	git merge-base --is-ancestor "${record[applied]:-none}" HEAD 2>/dev/null || return 0
	errors=$(tfassert roots --format=json "--changed-since=${record[applied]}" "${arguments[@]}" |
		jq --compact-output '.findings[] | select(.severity == "error" and .status != "waived") | .message')
	[ -z "$errors" ] || die "${errors//##/# #}"
}

everything() {
	echo "Planning every root, because $1." >&2
	refuse_removed_roots
}

# scope_since_applied prints the flag for the roots that may differ from what is applied, or nothing for all roots.
scope_since_applied() {
	local base=${record[applied]} touched undone twice
	if ! git merge-base --is-ancestor "${base:-none}" HEAD 2>/dev/null; then
		everything "no earlier commit is recorded as applied in full"
		return
	fi
	# A commit since then may have been applied in part. If a later one undid its change, no comparison shows that.
	# A rules file declares many roots, so there a second change may have undone part of the first.
	touched=$(git log --first-parent -m --no-renames --name-only --format= "$base..HEAD" | sort)
	undone=$(comm -23 <(uniq <<<"$touched") <(git diff --no-renames --name-only "$base" HEAD | sort))
	twice=$(uniq -d <<<"$touched" | sed -n '/\.hcl"\?$/p')
	if [ -n "$undone$twice" ] || ! git merge-base --is-ancestor "${record[latest]}" HEAD 2>/dev/null; then
		everything "a change since the last applied commit may have been undone"
	else
		echo "--changed-since=$base"
	fi
}

# scope_of_patterns prints the flags that leave out each root of the stage that no pattern of a run by hand names.
scope_of_patterns() {
	local patterns pattern name
	read -r -a patterns <<<"$only"
	# A pattern may be for another stage, but not for no root at all.
	tfassert roots --all "${patterns[@]/#/--only=}" >/dev/null
	tfassert roots --format=json "${arguments[@]}" | jq --raw-output '.roots[].name' | while IFS= read -r name; do
		for pattern in "${patterns[@]}"; do
			# shellcheck disable=SC2053
			if [[ $name == $pattern ]]; then continue 2; fi
		done
		echo "--except=$name"
	done
}

kept=$work/shards/shard-${shard%/*}-$attempt
mkdir -p "$kept"
echo "$mode" >"$kept/mode" # An artifact cannot be empty.
xargs --no-run-if-empty printf '%s\0' <<<"${TFASSERT_ARGUMENTS:-}" >$work/arguments
mapfile -d '' arguments <$work/arguments

# Only plans that may be applied take the locks of states.
locking=-lock=false
key=${PLAN_KEY:-}
if [ "$mode" = deploy ]; then
	"$scripts/sealed.sh" check
	await_turn
	echo "$tip" >"$kept/seen"
	locking=-lock-timeout=10m
fi
sign_in plan
if is_partial; then
	[ "$mode" != deploy ] || refuse_removed_roots
	scope_of_patterns
elif [ "$mode" = deploy ]; then
	scope_since_applied
elif [ "$mode" = preview ]; then
	echo "--changed-since=origin/$target"
fi >$work/scope
mapfile -t scope <$work/scope

# An agent signals only this shell when a run is cancelled.
TF_CLI_ARGS_plan="$locking ${TF_CLI_ARGS_plan:-}" \
	tfassert plan --shard="$shard" --out=$work/out "${scope[@]}" "${arguments[@]}" &
trap 'kill -TERM $!; wait $!; exit 1' INT TERM
wait $! || [ $? = 1 ]

cp -R $work/out/results "$kept/"
[ "$mode" != deploy ] || PLAN_KEY=$key "$scripts/sealed.sh" seal "$kept/plans.enc" $work/out
