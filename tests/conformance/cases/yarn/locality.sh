# A map runs on the node that holds its block, whichever that is.
seq 200000 >block
hadoop fs -mkdir -p "$D/in"
seen=
for try in $(seq 100); do
  hadoop fs -D dfs.replication=1 -put block "$D/in/$try"
  # Only the name node's page tells the two data nodes apart by name.
  host=$(curl -fsS --noproxy '*' "http://$(hdfs getconf -confKey dfs.namenode.http-address)/webhdfs/v1/${D#hdfs://*/}/in/$try?op=GETFILEBLOCKLOCATIONS" |
    jq -r '.BlockLocations.BlockLocation[0].hosts[0]')
  [[ $seen != *"$host"* ]] || continue
  seen+=" $host"
  stream -input "$D/in/$try" -output "$D/out$try" -numReduceTasks 0 -mapper 'sh -c "cat >/dev/null; echo ${HOWDAH_NODE%:*}"' >/dev/null
  echo "the block is on $host and its map ran on $(hadoop fs -cat "$D/out$try/part*" | tr -d '\t')"
  (($(wc -w <<<"$seen") < 2)) || break
done | sort
