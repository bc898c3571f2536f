# shellcheck shell=bash disable=SC2154 # with-service sets `howdah`.
# Apache's name node and two data nodes, started as a tutorial starts them.

# What the two nodes are called. Both are this machine.
nodes=(localhost 127.0.0.2)

start() {
    start_hdfs
}

start_hdfs() {
    need_jars daemons
    local rpc web node conf=$SERVICE_DIR/conf
    read -r rpc web < <(free_ports 2)
    mkdir "$conf"
    site_file "$conf/core-site.xml" "fs.defaultFS=hdfs://127.0.0.1:$rpc" \
        "hadoop.tmp.dir=$SERVICE_DIR"
    site_file "$conf/hdfs-site.xml" dfs.replication=2 \
        "dfs.namenode.http-address=127.0.0.1:$web" dfs.datanode.address=127.0.0.1:0 \
        dfs.datanode.ipc.address=127.0.0.1:0 dfs.datanode.http.address=127.0.0.1:0 \
        dfs.namenode.fs-limits.min-block-size=512 dfs.heartbeat.interval=1s
    export HADOOP_CONF_DIR=$conf SERVICE_ROOT=hdfs://127.0.0.1:$rpc/service

    local hdfs=(env 'HADOOP_OPTS=-XX:+UseSerialGC -Xmx512m' "$howdah" hdfs)
    "${hdfs[@]}" namenode -format >"$SERVICE_DIR/format.log" 2>&1 ||
        { cat "$SERVICE_DIR/format.log" >&2 && exit 1; }
    daemon namenode "${hdfs[@]}" namenode
    for node in 1 2; do
        daemon "datanode$node" "${hdfs[@]}" datanode -D "dfs.datanode.hostname=${nodes[node - 1]}" \
            -D "dfs.datanode.data.dir=$SERVICE_DIR/datanode$node"
    done
    await both_have_reported
    await "${hdfs[@]}" dfs -mkdir -p "$SERVICE_ROOT"
}

both_have_reported() {
    (($(grep -c 'processReport.*from storage' "$SERVICE_DIR/namenode.log") >= 2))
}
