# shellcheck shell=bash
# mrjob finds the binary and the streaming jar from HADOOP_HOME alone.
howdah install "$HOME/hadoop" >/dev/null 2>&1
export HADOOP_HOME=$HOME/hadoop
mr() { logged python3 mr_top_words.py -r hadoop "$@"; }

echo "== local inputs, two steps, counters"
printf 'b a b\nc b a\n' >one.txt
echo 'b' | gzip >two.txt.gz
mr one.txt two.txt.gz
counter Lines Words
said "Found Hadoop streaming jar: $HADOOP_HOME" | cut -d: -f1
hadoop fs -ls tmp/mrjob

echo "== a glob in the store, an output folder, several reducers, a setup command"
put one.txt
mr "hdfs:///user/$(whoami)/$D/in/*.txt" -o hdfs:///top --no-cat-output \
    -D mapreduce.job.reduces=3 --setup 'test -e marker.txt' --files one.txt#marker.txt
hadoop fs -cat '/top/part-*'

echo "== a failure"
echo poison >bad.txt
mr bad.txt 2>/dev/null
sed -n '/Probable cause of failure/,$p' job.log | grep -o -m 1 'ValueError: cannot digest this line'
said 'Step 1 of 2 failed'
