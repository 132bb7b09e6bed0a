# shellcheck shell=bash disable=SC2034
# Sourced by each job's script. It reads what the CI system says about this run, in that system's own variables.
#
# The templates set these:
#   TFASSERT_STAGE      the stage's name
#   TFASSERT_BRANCH     the branch that is deployed
#   TFASSERT_SHARD      I/N, in the jobs plan and apply
#   TFASSERT_ARGUMENTS  what tfassert plan is given, quoted as for a shell
#   TFASSERT_ONLY       patterns of roots, in a run by hand
#   TFASSERT_VARIABLES  NAME=VALUE lines for Terraform's environment
#   TFASSERT_SIGN_IN    commands that sign in to the cloud
#   PLAN_KEY            the key that encrypts saved plans
set -euo pipefail
shopt -s inherit_errexit

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$scripts/../bin:$PATH
stage=$TFASSERT_STAGE
branch=$TFASSERT_BRANCH
shard=${TFASSERT_SHARD:-1/1}
only=${TFASSERT_ONLY:-}
only=${only//,/ }

# Artifacts must lie in the checkout, where they must not count as changes.
work=tfassert-ci
mkdir -p $work/shards
echo '*' >$work/.gitignore

die() {
	echo "Error: $*" >&2
	exit 1
}

[[ $stage =~ ^[A-Za-z0-9_-]+$ ]] || die "The name of a stage may have only letters, digits, - and _."

# mode is deploy, drift or preview. A preview is compared with the branch in target.
mode=preview target=$branch remote=origin
if [ "${GITHUB_ACTIONS:-}" = true ]; then
	system=github run=$GITHUB_RUN_ID attempt=$GITHUB_RUN_ATTEMPT
	case $GITHUB_EVENT_NAME in
	schedule) mode=drift ;;
	push | workflow_dispatch) [ "$GITHUB_REF" != "refs/heads/$branch" ] || mode=deploy ;;
	merge_group) target=$(jq --raw-output .merge_group.base_ref "$GITHUB_EVENT_PATH") ;;
	*) target=${GITHUB_BASE_REF:-$branch} ;;
	esac
elif [ "${GITLAB_CI:-}" = true ]; then
	system=gitlab run=$CI_PIPELINE_ID attempt=$CI_JOB_ID remote=$CI_REPOSITORY_URL
	case $CI_PIPELINE_SOURCE in
	schedule) mode=drift ;;
	merge_request_event) target=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME ;;
	*) [ "${CI_COMMIT_BRANCH:-}" != "$branch" ] || mode=deploy ;;
	esac
elif [ "${TF_BUILD:-}" = True ]; then
	system=azure run=$BUILD_BUILDID attempt=$SYSTEM_JOBATTEMPT
	case $BUILD_REASON in
	Schedule) mode=drift ;;
	PullRequest) target=$SYSTEM_PULLREQUEST_TARGETBRANCH ;;
	*) [ "$BUILD_SOURCEBRANCH" != "refs/heads/$branch" ] || mode=deploy ;;
	esac
else
	die "This script runs on GitHub Actions, GitLab or Azure Pipelines."
fi
target=${target#refs/heads/}

is_partial() { [[ $only =~ [^[:space:]] ]]; }

# set_output NAME VALUE passes a value on to later jobs.
set_output() {
	case $system in
	github) echo "$1=$2" >>"$GITHUB_OUTPUT" ;;
	gitlab) echo "$1=$2" >>$work/outputs.env ;;
	azure) echo "##vso[task.setvariable variable=$1;isOutput=true]$2" ;;
	esac
}

# last_attempts [SHARD] prints the folder that each plan job left. Azure Pipelines keeps those of earlier attempts too.
last_attempts() {
	find $work/shards -type d -name "shard-${1:-*}-*" -printf '%f\t%p\n' | sort --version-sort --reverse |
		awk -F '[-\t]' '!seen[$2]++' | cut -f 2
}

# sign_in JOB prepares the environment that Terraform gets. It keeps the key of the plans out of it.
sign_in() {
	local line
	while IFS= read -r line; do
		line=${line%$'\r'}
		[[ $line =~ [^[:space:]] ]] || continue
		[[ $line =~ ^[[:space:]]*([A-Za-z_][A-Za-z0-9_]*)=(.*)$ ]] || die "Each line of the variables must be NAME=VALUE."
		export "${BASH_REMATCH[1]}=${BASH_REMATCH[2]}"
		# GitHub masks only whole lines of a secret.
		if [ "$system" = github ] && [ -n "${BASH_REMATCH[2]}" ]; then echo "::add-mask::${BASH_REMATCH[2]//%/%25}"; fi
	done <<<"${TFASSERT_VARIABLES:-}"
	unset TFASSERT_VARIABLES PLAN_KEY
	export TFASSERT_JOB=$1
	eval "${TFASSERT_SIGN_IN:-}"
}

# start_next_round starts a new run on the head of the branch.
start_next_round() {
	echo "Starting a new run, which plans what is left."
	local post=(curl --fail --silent --show-error --output /dev/null --config -)
	local json=(--header 'Content-Type: application/json' --data)
	# The tokens go through stdin, since other processes can read a command line.
	case $system in
	github)
		local workflow=${GITHUB_WORKFLOW_REF%%@*}
		"${post[@]}" "${json[@]}" "$(jq --null-input --arg ref "$branch" '{$ref}')" \
			"$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/workflows/${workflow##*/}/dispatches" \
			<<<"header = \"Authorization: Bearer $GH_TOKEN\""
		;;
	gitlab)
		"${post[@]}" --form-string "ref=$branch" "$CI_API_V4_URL/projects/$CI_PROJECT_ID/trigger/pipeline" \
			<<<"form-string = \"token=$CI_JOB_TOKEN\""
		;;
	azure)
		"${post[@]}" "${json[@]}" "$(jq --null-input --arg refName "refs/heads/$branch" '{resources: {repositories: {self: {$refName}}}}')" \
			"$SYSTEM_COLLECTIONURI$SYSTEM_TEAMPROJECTID/_apis/pipelines/$SYSTEM_DEFINITIONID/runs?api-version=7.1" \
			<<<"header = \"Authorization: Bearer $SYSTEM_ACCESSTOKEN\""
		;;
	esac || die "The new run could not be started. Start one by hand."
}
