#!/bin/sh
# Usage: tool.sh PACKAGE=VERSION
# Installs a conda-forge package under .cache/tools, once, and prints its bin folder.
set -eu

cache="$(cd "$(dirname "$0")/.." && pwd)/.cache"
prefix="$cache/tools/$(echo "$1" | tr '=' -)"

if [ ! -f "$prefix/.complete" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "micromamba is needed to install $1, and is not on PATH." >&2
		exit 1
	fi
	echo "Installing $1" >&2
	rm -rf "$prefix"
	mkdir -p "$cache/mamba"
	# micromamba registers every environment under HOME.
	HOME="$cache/mamba" micromamba create --yes --quiet --root-prefix "$cache/mamba" --prefix "$prefix" \
		--override-channels --channel conda-forge "$1" >&2
	touch "$prefix/.complete"
fi
echo "$prefix/bin"
