# Key-field options draw a hint if nothing reads them, or if they name a field that the key lacks.
printf 'a\t1\nb.x\t2\n' >in.txt
put in.txt
job() { hadoop fs -rm -r -f "$D/out" >/dev/null; stream "$@" -input "$D/in" -output "$D/out" -mapper cat; }
sorter=mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator
options=mapreduce.partition.keycomparator.options=-k2,2n
job -D mapreduce.partition.keypartitioner.options=-k1,1; said KeyFieldBasedPartitioner
job -D $options; said KeyFieldBasedComparator
job -D $sorter -D $options; said stream.num.map.output.key.fields=2
job -D $sorter -D $options -D mapreduce.map.output.key.field.separator=,; said 'points past the key'
job -D $sorter -D $options -D stream.num.map.output.key.fields=2; said hint
