#!/usr/bin/env bash
# Usage: comment.sh SYSTEM STAGE FILE
# Keeps one comment for the stage up to date on the pull or merge request, if there is one that it may write to.
set -euo pipefail

case $1 in
github)
	event() { jq --raw-output ".pull_request.$1 // empty" "$GITHUB_EVENT_PATH"; }
	# The token of a pull request from a fork cannot comment.
	[ "$(event head.repo.full_name)" = "$GITHUB_REPOSITORY" ] || exit 0
	api=(gh api) commit=$(event head.sha) author='github-actions[bot]'
	comments=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$(event number)/comments
	edit=(--method PATCH) by_id=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/comments
	;;
gitlab)
	[ -n "${CI_MERGE_REQUEST_IID:-}" ] && [ -n "${GITLAB_TOKEN:-}" ] || exit 0
	export GITLAB_HOST=$CI_SERVER_URL
	api=(glab api) commit=$CI_COMMIT_SHA author=$(glab api user | jq --raw-output .username)
	comments=projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes
	edit=(--method PUT) by_id=$comments
	;;
*) exit 0 ;;
esac

marker="<!-- tfassert $2 -->"
body=$(mktemp)
{
	# shellcheck disable=SC2016
	printf '%s\nStage `%s`, for commit %s.\n\n' "$marker" "$2" "$commit"
	if [ -s "$3" ]; then cat "$3"; else echo '**There is no verdict, because the plans did not finish.** See the log.'; fi
} >"$body"

# Anyone can write the marker, so the author must match too.
id=$("${api[@]}" --paginate "$comments" | jq --slurp --arg author "$author" --arg marker "$marker" \
	'[.[][] | select((.user.login // .author.username) == $author and (.body | startswith($marker)))][0].id // empty')
if [ -n "$id" ]; then
	"${api[@]}" --silent "${edit[@]}" "$by_id/$id" --field "body=@$body"
else
	"${api[@]}" --silent --method POST "$comments" --field "body=@$body"
fi
