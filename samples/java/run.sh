#!/bin/sh
# ./run.sh [INPUT…]: counts the words of these files, or of elephant.txt.
# It needs a JDK, and Hadoop's client jars, which `howdah setup java` gets.
set -eu
here=$(dirname "$0")
[ $# -gt 0 ] || set -- "$here/elephant.txt"

classpath=$(howdah hadoop classpath)
javac -cp "$classpath" -d "$here/build/classes" "$here"/*.java
jar cf "$here/build/word-count.jar" -C "$here/build/classes" .

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
# `-fs file:///` makes the paths local. Without it they are in the embedded store, or on your HDFS.
howdah hadoop jar "$here/build/word-count.jar" WordCount -fs file:/// "$@" "$scratch/counts"
cat "$scratch"/counts/part-*
