# Wrong arguments end each program with Hadoop's exit code, before it has made anything.
code() { hadoop jar "$EXAMPLES_JAR" "$@" >/dev/null 2>&1; echo "$? $*"; }
code pi 4
code pi four 10
code pi 0 10
code bbp 1 8 1
code bbp 0 8 1 "$D"
code bbp 1 6 1 "$D"
code bbp 100000000 8 1 "$D"
code distbbp 1000
code distbbp 1000 1 1 q 1 "$D" local
code distbbp 1000 1 0 m 1 "$D" local
code pentomino
code pentomino "$D" -depth
code pentomino "$D" -width wide
code randomwriter
code randomwriter -D mapreduce.randomwriter.bytespermap=0 "$D"
code randomtextwriter
code randomtextwriter "$D" -outFormat
code randomtextwriter -outFormat NoSuchFormat "$D"
code sudoku
hadoop fs -test -e "$D" || echo "nothing was created"
