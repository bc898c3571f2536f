# Hadoop's settings set aside a mapper's records and a reducer's keys, and count the rest once.
printf 'a\t1\nb\toops\nc\t1\nd\tugh\nd\t2\ne\t1\n' >in.txt
put in.txt
printf '$2 == word { exit 3 }\n{ print; print "reporter:counter:Mine," word ",1" >"/dev/stderr" }\n' >pass.awk
stream -D mapred.skip.map.max.skip.records=1 -D mapreduce.reduce.skip.maxgroups=1 -files pass.awk \
  -inputformat org.apache.hadoop.mapred.KeyValueTextInputFormat -input "$D/in" -output "$D/out" \
  -mapper 'awk -v word=oops -f pass.awk' -reducer 'awk -v word=ugh -f pass.awk'
counter 'Map input records' 'Map skipped records' 'Reduce input records' 'Reduce skipped groups' oops ugh
show
