# A tiling's key is the first choices of the search that finds it. The twelve two-sided pieces are a class of their own.
example pentomino -D mapreduce.job.maps=2 -D mapreduce.pentomino.class=org.apache.hadoop.examples.dancing.Pentomino \
  "$D/out" -depth 3 -width 20 -height 3
counter MID_Y UPPER_LEFT
hadoop fs -cat "$D/out/part-r-00000" | awk 'BEGIN { RS = "" } { print $1, $2, $3, $4 }' | LC_ALL=C sort
example pentomino "$D/small" -width 2 -height 2
show "$D/small"
