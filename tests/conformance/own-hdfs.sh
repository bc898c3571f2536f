# shellcheck shell=bash
# For the cases that need an HDFS of their own, in their own folder, with one data node.
export HADOOP_CONF_DIR=$PWD/conf HADOOP_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m'
trap 'kill -KILL $(jobs -p)' EXIT

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

site() {
    echo '<configuration>'
    printf '%s\n' "$@" | sed -E 's|([^=]*)=(.*)|<property><name>\1</name><value>\2</value></property>|'
    echo '</configuration>'
}

# configure URL NAME=VALUE…
configure() {
    mkdir conf
    site "fs.defaultFS=$1" "hadoop.tmp.dir=$PWD" >conf/core-site.xml
    site dfs.replication=1 dfs.heartbeat.interval=1s \
        dfs.{namenode.http-,datanode.{,ipc.,http.}}address=127.0.0.1:0 "${@:2}" >conf/hdfs-site.xml
}

# await_data_node LOG: until the name node with that log has heard from it.
await_data_node() {
    until grep -q 'processReport.*from storage' "$1"; do sleep 0.2; done
}
