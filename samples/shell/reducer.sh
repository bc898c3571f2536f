#!/bin/sh
# Adds up the counts of each word. The input is sorted, so equal words are neighbours.

export LC_ALL=C
# Joining "" to a word makes it text: as numbers, 7 and 007 would be equal.
awk -F '\t' '
    function report() { if (total) printf "%s\t%.0f\n", word, total }
    $1 "" != word { report(); word = $1 ""; total = 0 }
    { total += $2 }
    END { report() }
'
