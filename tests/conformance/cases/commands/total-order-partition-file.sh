# TotalOrderPartitioner starts a part at each key of its partition file, and needs one key fewer than there are reducers.
printf 'g\np\n' >cuts.txt; printf '%s\n' zebra goat ant p g ox >animals.txt
put cuts.txt animals.txt
stream -input "$D/in/cuts.txt" -output "$D/cuts" -mapper cat -reducer cat \
  -outputformat org.apache.hadoop.mapred.SequenceFileOutputFormat
for reducers in 3 2; do
  stream -D "mapreduce.totalorderpartitioner.path=$D/cuts/part-00000" -input "$D/in/animals.txt" -output "$D/out$reducers" \
    -mapper cat -reducer cat -numReduceTasks $reducers -partitioner org.apache.hadoop.mapred.lib.TotalOrderPartitioner
done
show "$D/out3"
