#!/usr/bin/env bash
# Usage: MODE=preview TARGET=REF scope.sh | MODE=deploy scope.sh | MODE=drift scope.sh
# Prints the flag that limits tfassert plan to the roots that changed, or nothing if every root must be planned.
# Needs the whole history. The pipeline keeps the branch tfassert/applied at the last commit that it applied in full.
set -euo pipefail

everything() {
	echo "Planning every root, because $1." >&2
	exit
}

case $MODE in
preview) echo "--changed-since=$TARGET" ;;
deploy)
	base=$(git rev-parse --quiet --verify refs/remotes/origin/tfassert/applied) || everything "no commit has been applied in full yet"
	git merge-base --is-ancestor "$base" HEAD || everything "the last applied commit is not an ancestor of this one"

	# A commit since then may have been applied in part. If a later one undid its change, no comparison shows that.
	# A rules file declares many roots, so there a second change may have undone part of the first.
	touched=$(git log --first-parent -m --no-renames --name-only --format= "$base..HEAD" | sort)
	undone=$(comm -23 <(uniq <<<"$touched") <(git diff --no-renames --name-only "$base" HEAD | sort))
	twice=$(uniq -d <<<"$touched" | sed -n '/\.hcl"\?$/p')
	[ -z "$undone$twice" ] || everything "a change since the last applied commit may have been undone"
	echo "--changed-since=$base"
	;;
*) everything "any may have drifted" ;;
esac
