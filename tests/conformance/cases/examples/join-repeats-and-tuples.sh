# join pairs every choice of a key's values, writes tuples that `fs -text` can show, and lets the last input override.
printf 'a\t1\na\t2\nb\t3\n' >left.txt
printf 'a\tx\na\ty\nc\tz\n' >right.txt
put left.txt right.txt
text=(-r 1 -outKey org.apache.hadoop.io.Text -inFormat org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat)
example join "${text[@]}" -joinOp outer "$D/in/left.txt" "$D/in/right.txt" "$D/outer" | tail -n 1
hadoop fs -text "$D/outer/part-r-00000" | LC_ALL=C sort
example join "${text[@]}" -joinOp override -outValue org.apache.hadoop.io.Text \
  "$D/in/left.txt" "$D/in/right.txt" "$D/override" | tail -n 1
hadoop fs -text "$D/override/part-r-00000" | LC_ALL=C sort
