#!/bin/sh
# ./run.sh [INPUT…]: counts the words of these files, or of elephant.txt.
# With an INPUT it takes the flags of `howdah run` too: ./run.sh --reducers 4 -o counts books/
set -eu
here=$(dirname "$0")
[ $# -gt 0 ] || set -- "$here/elephant.txt"

exec howdah run --file "$here/mapper.sh" --file "$here/reducer.sh" \
    --map ./mapper.sh --reduce ./reducer.sh "$@"
