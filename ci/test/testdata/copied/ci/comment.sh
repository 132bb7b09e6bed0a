#!/usr/bin/env bash
# Usage: comment.sh github|gitlab DIR...
# Keeps one comment on the pull or merge request up to date with the report on the given --out folders.
set -euo pipefail

system=$1
shift

# The report step has set the outputs and annotations already, and gives the verdict.
body=$(mktemp)
env -u GITHUB_ACTIONS -u GITLAB_CI tfassert report "$@" --format comment >"$body" || true
if [ ! -s "$body" ]; then
	printf '<!-- tfassert -->\n**There is no verdict, because the plans did not finish.** See the log.\n' >"$body"
fi

# Anyone can write the marker, so the author must match too.
case $system in
github)
	api=(gh api)
	comments=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$PULL_REQUEST/comments
	edit=(--method PATCH) by_id=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/comments
	author='github-actions[bot]'
	;;
gitlab)
	api=(glab api)
	comments=projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes
	edit=(--method PUT) by_id=$comments
	author=$(glab api user | jq --raw-output .username)
	;;
esac
printf '\n\nFor commit %s.\n' "$COMMIT" >>"$body"

id=$("${api[@]}" --paginate "$comments" | jq --slurp --arg author "$author" \
	'[.[][] | select((.user.login // .author.username) == $author and (.body | startswith("<!-- tfassert -->")))][0].id // empty')
if [ -n "$id" ]; then
	"${api[@]}" --silent "${edit[@]}" "$by_id/$id" --field "body=@$body"
else
	"${api[@]}" --silent --method POST "$comments" --field "body=@$body"
fi
