# A name service of its own loses its active name node while a file is being written.
read -r rpc_a rpc_b < <(python3 -c 'import socket
print(*(it.getsockname()[1] for it in [socket.create_server(("127.0.0.1", 0)) for _ in "ab"]))')
export HADOOP_CONF_DIR=$PWD/conf HADOOP_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m'
site() { printf '%s\n' "$@" | sed -E 's|([^=]*)=(.*)|<property><name>\1</name><value>\2</value></property>|'; }
mkdir conf edits
echo "<configuration>$(site fs.defaultFS=hdfs://pair "hadoop.tmp.dir=$PWD")</configuration>" >conf/core-site.xml
echo "<configuration>$(site dfs.nameservices=pair dfs.ha.namenodes.pair=a,b dfs.replication=1 \
  dfs.namenode.rpc-address.pair.{a=127.0.0.1:"$rpc_a",b=127.0.0.1:"$rpc_b"} \
  dfs.{namenode.http-address.pair.{a,b},datanode.{,ipc.,http.}address}=127.0.0.1:0 \
  dfs.client.failover.proxy.provider.pair=org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider \
  "dfs.namenode.shared.edits.dir=file://$PWD/edits" dfs.namenode.delegation.token.always-use=true \
  dfs.ha.standby.checkpoints=false dfs.heartbeat.interval=1s)</configuration>" >conf/hdfs-site.xml
member() { exec hdfs namenode -D "dfs.ha.namenode.id=$1" -D "dfs.namenode.name.dir=$PWD/$1" "${@:2}" >"$1.log" 2>&1; }
activate() {
  java -XX:TieredStopAtLevel=1 -cp "conf:$HOWDAH_HADOOP_JARS/*" org.apache.hadoop.hdfs.tools.DFSHAAdmin \
    -transitionToActive --forceactive "$1" >&2
}
trap 'kill -KILL $(jobs -p)' EXIT
(member a -format) && cp -r a b
member a &
first=$!
member b &
hdfs datanode >datanode.log 2>&1 &
for log in a.log b.log; do until grep -q 'processReport.*from storage' $log; do sleep 0.2; done; done
activate a

seq 1000000 >in.txt
{ cat in.txt && touch begun && until [ -e moved ]; do sleep 0.1; done && cat in.txt; } |
  hadoop fs -D dfs.blocksize=2m -put - /across &
writer=$!
until [ -e begun ]; do sleep 0.1; done
kill -KILL "$first" && activate b && touch moved
wait "$writer" && hadoop fs -cat /across | cmp - <(cat in.txt in.txt) && echo whole
stream -input /across -output /out -mapper cat -reducer 'wc -l' && hadoop fs -cat '/out/part*'
hadoop fs -df | grep -o '^hdfs://pair'
hdfs fetchdt --renewer ann "$PWD/token" >&2 && hdfs fetchdt --print "$PWD/token" | grep -o 'renewer ann'
