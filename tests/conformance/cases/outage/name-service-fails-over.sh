# A name service of its own loses its active name node while a file is being written.
. "${BASH_SOURCE%/*}/../../own-hdfs.sh"
rpc_a=$(free_port) rpc_b=$(free_port)
mkdir edits
configure hdfs://pair dfs.nameservices=pair dfs.ha.namenodes.pair=a,b \
  dfs.namenode.rpc-address.pair.{a=127.0.0.1:"$rpc_a",b=127.0.0.1:"$rpc_b"} \
  dfs.namenode.http-address.pair.{a,b}=127.0.0.1:0 \
  dfs.client.failover.proxy.provider.pair=org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider \
  "dfs.namenode.shared.edits.dir=file://$PWD/edits" dfs.namenode.delegation.token.always-use=true \
  dfs.ha.standby.checkpoints=false
member() { exec hdfs namenode -D "dfs.ha.namenode.id=$1" -D "dfs.namenode.name.dir=$PWD/$1" "${@:2}" >"$1.log" 2>&1; }
activate() {
  java -XX:TieredStopAtLevel=1 -cp "conf:$HOWDAH_HADOOP_JARS/*" org.apache.hadoop.hdfs.tools.DFSHAAdmin \
    -transitionToActive --forceactive "$1" >&2
}
(member a -format) && cp -r a b
member a &
first=$!
member b &
hdfs datanode >datanode.log 2>&1 &
await_data_node a.log && await_data_node b.log
activate a

seq 1000000 >in.txt
{ cat in.txt && touch begun && until [ -e moved ]; do sleep 0.1; done && cat in.txt; } |
  hadoop fs -D dfs.blocksize=2m -put - /across &
writer=$!
until [ -e begun ] || ! kill -0 "$writer"; do sleep 0.1; done
kill -KILL "$first" && activate b && touch moved
wait "$writer" && hadoop fs -cat /across | cmp - <(cat in.txt in.txt) && echo whole
stream -input /across -output /out -mapper cat -reducer 'wc -l' && hadoop fs -cat '/out/part*'
hadoop fs -df | grep -o '^hdfs://pair'
hdfs fetchdt --renewer ann "$PWD/token" >&2 && hdfs fetchdt --print "$PWD/token" | grep -o 'renewer ann'
