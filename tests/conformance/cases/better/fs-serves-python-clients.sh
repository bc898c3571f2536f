# What mrjob and luigi parse: one line for a missing path, listed URLs as typed, parents for -put -, exit codes.
echo data | hadoop fs -put - hdfs:///tmp/new/folder/data
hadoop fs -touch -t 20260113:140000 hdfs:///tmp/new/folder/data
hadoop fs -chmod 644 /tmp/new/folder/data
hadoop fs -ls hdfs:///tmp/new/folder | sed "s/ $(id -un) $(id -gn) / USER GROUP /"
hadoop fs -ls hdfs:///absent 2>&1; echo "exit $?"
hadoop fs -ls -z /tmp 2>/dev/null; echo "exit $?"
hadoop fs -mkdir /user "/user/$(id -un)"; echo "exit $?"
hadoop fs -touchz here && hadoop fs -ls -C && hadoop fs -ls -C '../*/h*'
seq 200000 | hadoop fs -put - long
for command in -cat -text; do
  hadoop fs $command long 2>job.log | head -n 1; echo "exit ${PIPESTATUS[0]}"; cat job.log
done
