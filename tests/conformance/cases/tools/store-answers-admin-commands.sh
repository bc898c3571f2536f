# With no cluster configured, fsck and dfsadmin describe the embedded store, and no daemon starts.
unset HADOOP_CONF_DIR
echo 12345 | hadoop fs -put - /data/file
hdfs fsck /data -files
hdfs dfsadmin -report | grep 'DFS Used:'
logged hdfs datanode && said fs.defaultFS
hadoop | grep -cE '^  (distcp|archive|namenode|balancer|oiv|nodemanager|jobtracker|mradmin) '
