# A name node that is down is named, and is no empty folder. A name service moves on to its next.
closed_port
logged hadoop fs -ls "hdfs://127.0.0.1:$port/*" && said "127.0.0.1:$port" refused | sed "s/$port/PORT/"
logged hadoop fs -rm -f "hdfs://127.0.0.1:$port/file"
live=${D#hdfs://} && echo found | hadoop fs -put - "$D/file"
hadoop fs -D dfs.ha.namenodes.pair=a,b -D "dfs.namenode.rpc-address.pair.a=127.0.0.1:$port" \
  -D "dfs.namenode.rpc-address.pair.b=${live%%/*}" -cat "hdfs://pair/${live#*/}/file"
