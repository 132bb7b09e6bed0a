# shellcheck shell=bash disable=SC2154
# Sourced after common.sh. It keeps a stage's record: the branch tfassert/STAGE, which orders the runs that apply.
#
# Its commits have no files, since GitHub's job token may not push an old workflow file. Each message holds all fields:
#   applied  the last commit that was applied in full
#   latest   the newest commit of any run that has written here
#   run      that run, with the entry that its plans started from
#   round    how many runs that commit has had
#   running  the shards of that run that are applying; ended, passed and again list them once they are done
#
# An entry is pushed as the child of the one that was read, and never forced. So of two writers, one must read again.

record_ref=refs/heads/tfassert/$stage
declare -A record

# read_record fills record, and sets tip to its last entry, or to "none".
read_record() {
	local found name value
	record=([applied]="" [latest]="" [run]="" [round]=0 [running]="" [ended]="" [passed]="" [again]="")
	tip=none
	found=$(git ls-remote "$remote" "$record_ref")
	[ -n "$found" ] || return 0
	git fetch --quiet --no-tags "$remote" "$record_ref"
	tip=$(git rev-parse FETCH_HEAD)
	while read -r name value; do
		if [[ $name == ?*: ]]; then record[${name%:}]=$value; fi
	done <<<"$(git log -1 --format=%b "$tip")"
}

# update_record CHANGE SUBJECT reads the record, calls the function CHANGE, and writes what that leaves.
update_record() {
	local try name parent entry
	for try in {1..10}; do
		read_record
		"$1"
		parent=()
		[ "$tip" = none ] || parent=(-p "$tip")
		entry=$(
			for name in applied latest run round running ended passed again; do echo "$name: ${record[$name]}"; done |
				cat <(printf '%s\n\n' "$2") - |
				git -c user.name=tfassert -c user.email=tfassert@invalid commit-tree "${parent[@]}" "$(git mktree </dev/null)"
		)
		if git push --quiet "$remote" "$entry:$record_ref" 2>"$work/push.log"; then return; fi
		sleep "0.$((RANDOM % 10 * try / 10))$((RANDOM % 10))"
	done
	cat "$work/push.log" >&2
	die "The branch tfassert/$stage cannot be written. Let the pipeline create it, and push to it."
}

# refuse_older_run ends the job if a newer commit has had its turn.
refuse_older_run() {
	local head latest=${record[latest]}
	git fetch --quiet --no-tags "$remote" "refs/heads/$branch"
	head=$(git rev-parse FETCH_HEAD)
	git merge-base --is-ancestor HEAD "$head" || die "This commit is no longer on $branch, so it is not applied."
	# Without a record, or after a forced push, nothing but the head is known to be the newest.
	if [ -z "$latest" ] || ! git merge-base --is-ancestor "$latest" "$head" 2>/dev/null; then latest=$head; fi
	git merge-base --is-ancestor "$latest" HEAD ||
		die "A newer commit, ${latest:0:12}, has taken this one's place in $stage. Its run includes these changes."
}

# take_turn SEEN makes this run the record's owner. SEEN is the entry that its plans started from.
# If another run has written since, a root that had no changes in these plans may have some now.
take_turn() {
	local commit
	commit=$(git rev-parse HEAD)
	[ "${record[run]}" != "$run $1" ] || return 0
	refuse_older_run
	if [ "$tip" != "$1" ]; then
		is_partial || start_next_round
		die "Another run has worked on $stage since these plans were made, so they are not applied."
	fi
	[ "${record[latest]}" = "$commit" ] || record[round]=0
	record[round]=$((record[round] + 1)) record[latest]=$commit record[run]="$run $1"
	record[running]="" record[ended]="" record[passed]="" record[again]=""
}

# mark FIELD true|false puts this job's shard on a list of the record, or takes it off.
mark() {
	local others=" ${record[$1]} " own=${shard%/*}
	others=${others/ $own / }
	[ "$2" = true ] || own=
	record[$1]=$(xargs <<<"$others $own")
}

has_all_shards() { [ "$(wc -w <<<"${record[$1]}")" = "${shard#*/}" ]; }

# mark_applied records that nothing is left to do for this commit, unless the run took only some roots.
mark_applied() {
	is_partial || record[applied]=$(git rev-parse HEAD)
}
