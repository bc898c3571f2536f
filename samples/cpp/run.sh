#!/bin/sh
# ./run.sh [INPUT…]: counts the words of these files, or of elephant.txt.
# With an INPUT it takes the flags of `howdah run` too: ./run.sh --reducers 4 -o counts books/
set -eu
here=$(dirname "$0")
[ $# -gt 0 ] || set -- "$here/elephant.txt"

mkdir -p "$here/build"
for program in mapper reducer; do
    "${CXX:-c++}" -std=c++23 -O2 -Wall -Wextra -o "$here/build/$program" "$here/$program.cpp"
done
exec howdah run --file "$here/build/mapper" --file "$here/build/reducer" \
    --map ./mapper --reduce ./reducer "$@"
