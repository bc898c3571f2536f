#!/usr/bin/env bash
# sample.sh LANGUAGE: has the `howdah` on PATH write that word count below the current folder, and
# compares its counts with those of `sort | uniq -c`.
set -euo pipefail

expected() {
    grep -ohE '\w+' "$@" | tr '[:upper:]' '[:lower:]' | LC_ALL=C sort | uniq -c |
        awk '{ print $2 "\t" $1 }'
}

job="my $1 作业"
howdah new "$1" "$job"
"./$job/run.sh" | diff <(expected "$job/elephant.txt") -

printf '7 007 7.0 1e3 1000\r\n\r\n  Snake_case, snake_CASE\tlast' >'odd text'
: >empty
"./$job/run.sh" 'odd text' empty | diff <(expected 'odd text') -
"./$job/run.sh" empty | diff /dev/null -
echo "the counts are right"
