#!/bin/sh
# ./run.sh [INPUT…]: counts the words of these files, or of elephant.txt.
# With an INPUT it takes the flags of `howdah run` too: ./run.sh --reducers 4 -o counts books/
set -eu
here=$(dirname "$0")
[ $# -gt 0 ] || set -- "$here/elephant.txt"

exec howdah run --file "$here/mapper.php" --file "$here/reducer.php" \
    --map 'php mapper.php' --reduce 'php reducer.php' "$@"
