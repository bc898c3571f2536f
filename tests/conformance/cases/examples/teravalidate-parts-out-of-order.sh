# teravalidate reports a part that starts below the end of the one before.
example teragen -D mapreduce.job.maps=1 50 "$D/rows"
example terasort "$D/rows" "$D/sorted" | tail -n 1
hadoop fs -cp "$D/sorted/part-r-00000" "$D/sorted/part-r-00001"
example teravalidate "$D/sorted" "$D/out" | tail -n 1
show
