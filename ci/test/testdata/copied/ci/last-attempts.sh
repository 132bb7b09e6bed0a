#!/usr/bin/env bash
# Usage: last-attempts.sh FROM TO
# Azure Pipelines cannot replace an artifact, so each attempt of a job publishes its own, as KIND-SHARD-ATTEMPT.
# This moves the last attempt of each from the folder FROM to TO/SHARD.
set -euo pipefail

mkdir -p "$2"
find "$1" -mindepth 1 -maxdepth 1 -printf '%f\n' | sort --version-sort | while IFS=- read -r kind shard attempt; do
	rm -rf "${2:?}/$shard"
	mv "$1/$kind-$shard-$attempt" "$2/$shard"
done
