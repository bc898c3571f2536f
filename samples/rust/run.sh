#!/bin/sh
# ./run.sh [INPUT…]: counts the words of these files, or of elephant.txt.
# The first build takes some minutes. PROFILE=dev builds sooner, and runs slower.
set -eu
here=$(dirname "$0")
[ $# -gt 0 ] || set -- "$here/elephant.txt"

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cargo run --profile "${PROFILE:-release}" --manifest-path "$here/Cargo.toml" -- "$@" "$scratch/counts"
cat "$scratch"/counts/part-*
