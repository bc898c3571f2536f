# An installed folder runs jobs through its own jar and reads its own site files; --config beats them.
howdah install "$PWD/my hadoop" >profile 2>/dev/null
(
  . ./profile
  unset HADOOP_HOME
  site() { echo "<configuration><property><name>mapred.reduce.tasks</name><value>$1</value></property></configuration>"; }
  site 2 >'my hadoop/etc/hadoop/mapred-site.xml'
  howdah install 'my hadoop' >/dev/null 2>&1
  echo row | hadoop fs -put - "$D/in/row"
  logged hadoop jar 'my hadoop'/share/hadoop/tools/lib/hadoop-streaming-*.jar -input "$D/in" -output "$D/out" -mapper cat
  fetch && ls got
  mkdir other && site 3 >other/core-site.xml
  hdfs --config other getconf -confKey mapreduce.job.reduces
  HADOOP_CONF_DIR=other hdfs getconf -confKey mapreduce.job.reduces
)
mkdir -p real/bin && echo 'the real thing' >real/bin/yarn
logged howdah install real
find real -mindepth 1 | sort && cat real/bin/yarn
