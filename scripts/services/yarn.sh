# shellcheck shell=bash disable=SC2154 # with-service sets `howdah`, and hdfs.sh sets `nodes`.
# Apache's resource manager, and a node manager of 4 GB beside each of the data nodes of hdfs.sh.
# Heartbeats, scheduling and the limits on a container's memory are Apache's defaults.
#
# The queue `default` may fill the cluster, but is pre-empted down to half of it for `urgent`.
# SERVICE_MANAGER is the URL of the resource manager's REST interface.
#
# Hadoop's own MapReduce runs here too if SERVICE_MAPREDUCE_JARS names a folder of its jars. Its
# shuffle server cannot be kept to loopback.

# shellcheck source=hdfs.sh
. "$scripts/services/hdfs.sh"

start() {
    start_hdfs
    local ports node conf=$HADOOP_CONF_DIR rm=yarn.resourcemanager nm=yarn.nodemanager
    local queues=yarn.scheduler.capacity.root preemption=$rm.monitor.capacity.preemption
    read -ra ports < <(free_ports 6)
    site_file "$conf/mapred-site.xml" mapreduce.framework.name=yarn
    site_file "$conf/yarn-site.xml" "$rm.address=127.0.0.1:${ports[0]}" \
        "$rm.scheduler.address=127.0.0.1:${ports[1]}" "$rm.admin.address=127.0.0.1:${ports[2]}" \
        "$rm.resource-tracker.address=127.0.0.1:${ports[3]}" \
        "$rm.webapp.address=127.0.0.1:${ports[4]}" yarn.cluster.max-application-priority=5 \
        "$queues.queues=default,urgent" "$queues.default.capacity=50" "$queues.urgent.capacity=50" \
        "$queues.default.user-limit-factor=2" yarn.scheduler.capacity.maximum-am-resource-percent=1 \
        "$rm.scheduler.monitor.enable=true" "$preemption.monitoring_interval=1000" \
        "$preemption.max_wait_before_kill=1000" "$preemption.total_preemption_per_round=1" \
        "$preemption.natural_termination_factor=1" yarn.log-aggregation-enable=true \
        "$nm.resource.memory-mb=4096" "$nm.resource.cpu-vcores=4" \
        "$nm.disk-health-checker.max-disk-utilization-per-disk-percentage=100" \
        "$nm.user-home-dir=$SERVICE_DIR/home"
    mkdir "$SERVICE_DIR/home"
    export SERVICE_SCHEDULER=yarn SERVICE_CONF=$conf
    export SERVICE_MANAGER=http://127.0.0.1:${ports[4]}/ws/v1/cluster
    declare -f applications scheduler_jobs lose_node family restore_nodes both_have_registered \
        >"$SERVICE_DIR/cluster.sh"

    local yarn=(env 'HADOOP_OPTS=-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx512m' "$howdah" yarn)
    daemon resourcemanager "${yarn[@]}" resourcemanager
    local shuffle=()
    if [[ ${SERVICE_MAPREDUCE_JARS:-} ]]; then
        # The shuffle server works only from the node manager's own class path.
        mkdir "$SERVICE_DIR/jars"
        ln -s "$(realpath "$HOWDAH_HADOOP_JARS")"/*.jar "$SERVICE_DIR/jars"
        ln -s "$(realpath "$SERVICE_MAPREDUCE_JARS")"/{hadoop-mapreduce-client-shuffle,jetty,leveldbjni,netty}-*.jar \
            "$SERVICE_DIR/jars"
        # Hadoop's containers start $JAVA_HOME/bin/java.
        local java
        java=$(realpath "$(command -v java)")
        yarn=(env "HOWDAH_HADOOP_JARS=$SERVICE_DIR/jars" "JAVA_HOME=${java%/bin/java}" "${yarn[@]}")
        shuffle=(-D "$nm.aux-services=mapreduce_shuffle" -D mapreduce.shuffle.port=0)
    fi
    for node in "${nodes[@]}"; do
        daemon "keeper-$node" keep_node "$node" "${yarn[@]}" nodemanager -D "$nm.hostname=$node" \
            -D "$nm.address=$node:${ports[5]}" -D "$nm.webapp.address=$node:0" \
            -D "$nm.localizer.address=$node:0" -D "$nm.local-dirs=$SERVICE_DIR/node-$node/local" \
            -D "$nm.log-dirs=$SERVICE_DIR/node-$node/logs" "${shuffle[@]}"
    done
    await both_have_registered
}

# keep_node HOST COMMAND…: run its node manager whenever the node is not lost.
keep_node() {
    local node=$SERVICE_DIR/node-$1
    while sleep 0.2; do
        [[ ! -e $node.lost ]] || continue
        setpriv --pdeathsig KILL "${@:2}" >"$node.log" 2>&1 &
        echo $! >"$node.pid"
        wait $! || [[ -e $node.lost ]] || return
    done
}

both_have_registered() {
    (($(grep -ls 'Registered with ResourceManager' "$SERVICE_DIR"/node-*.log | wc -l) == 2))
}

# What the cases in tests/conformance/cases/cluster ask of every scheduler.

scheduler_jobs() {
    applications "$1" '"\(.id) \(.state)"' | grep -vE 'FINISHED|FAILED|KILLED' || true
}

lose_node() {
    local node=$SERVICE_DIR/node-${1%:*}
    touch "$node.lost"
    rm "$node.log"
    # shellcheck disable=SC2046 # One word for each process.
    kill -KILL $(family "$(cat "$node.pid")")
}

restore_nodes() {
    rm -f "$SERVICE_DIR"/node-*.lost
    until both_have_registered; do sleep 0.2; done
}

# family PID: print it and its descendants.
family() {
    local child
    echo "$1"
    for child in $(pgrep -P "$1"); do family "$child"; done
}

# applications NAME FILTER: apply jq's FILTER to each application of that name, oldest first.
applications() {
    curl -fsS --noproxy '*' "$SERVICE_MANAGER/apps" |
        jq -r --arg name "$1" ".apps.app // [] | sort_by(.id)[] | select(.name == \$name) | $2"
}
