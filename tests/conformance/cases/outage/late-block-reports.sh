# The name node hears of each block late, as a busy one does, and so refuses a file's third block.
. "${BASH_SOURCE%/*}/../../own-hdfs.sh"
configure "hdfs://127.0.0.1:$(free_port)" dfs.blockreport.incremental.intervalMsec=1500 \
  dfs.heartbeat.interval=2s dfs.blocksize=20m
hdfs namenode -format >format.log 2>&1
hdfs namenode >namenode.log 2>&1 &
hdfs datanode >datanode.log 2>&1 &
await_data_node namenode.log

seq 9000000 >in.txt
hadoop fs -put in.txt /big && hadoop fs -cat /big | cmp - in.txt && echo 'put is whole'
grep -q NotReplicatedYet namenode.log && echo 'after a refusal'
hadoop fs -appendToFile in.txt /big && hadoop fs -cat /big | cmp - <(cat in.txt in.txt) && echo 'append is whole'
hadoop fs -ls -C /
