#!/usr/bin/env bash
# Merges the results of the shards, and sets the output tfassert_apply to whether there is anything to apply.
# If there is, it passes even though other roots failed. The apply then fails for those, once the rest is applied.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
. "$scripts/record.sh"

mapfile -t shards < <(last_attempts)
flags=(--out="$work/report")
[ "$mode" != drift ] || flags+=(--fail-on=changes)
render() { env -u GITHUB_ACTIONS -u GITLAB_CI -u TF_BUILD tfassert report "${flags[@]}" "${shards[@]}" --format="$1" || true; }

verdict=0
tfassert report "${flags[@]}" "${shards[@]}" || verdict=$?
render junit >$work/junit.xml
if [ "$mode" = preview ]; then
	render comment >$work/comment.md
	"$scripts/comment.sh" $system "$stage" $work/comment.md || echo "Warning: the comment could not be written." >&2
fi

ready=0
[ "$mode" != deploy ] || [ $verdict -gt 1 ] || ready=$(render json | jq .ready_count)
if [ "$ready" -gt 0 ]; then
	set_output tfassert_apply true
	exit
fi
set_output tfassert_apply false
if [ "$mode" = deploy ] && [ $verdict -le 1 ]; then
	# No older run may apply from now on, even if this one has failed.
	seen=$(cat "${shards[@]/%//seen}" | sort --unique)
	# shellcheck disable=SC2329
	nothing_to_apply() {
		take_turn "$seen"
		[ "$verdict" != 0 ] || mark_applied
	}
	update_record nothing_to_apply "Find nothing to apply"
fi
exit $verdict
