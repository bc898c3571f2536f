# shellcheck shell=bash
# Debian's Slurm with two nodes. It has its own key, socket, ports and folders, and so leaves any
# Slurm or munge of the machine alone.

start() {
    if [[ ! -x /usr/sbin/slurmctld || ! -x /usr/sbin/slurmd || ! -x /usr/sbin/munged ]]; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends slurm-wlm munge >&2
    fi
    local ports variable node dir=$SERVICE_DIR
    read -ra ports < <(free_ports 3)
    for variable in "${!SLURM_@}" "${!SALLOC_@}" "${!SRUN_@}"; do unset "$variable"; done
    mkdir "$dir"/{conf,state,shared}
    export SLURM_CONF=$dir/slurm.conf SERVICE_ROOT=file://$dir/shared
    export SERVICE_SCHEDULER=slurm SERVICE_CONF=$dir/conf HADOOP_CONF_DIR=$dir/conf
    site_file "$dir/conf/mapred-site.xml" mapreduce.framework.name=slurm
    configuration >"$SLURM_CONF"
    declare -f scheduler_jobs lose_node restore_nodes both_are_up >"$dir/cluster.sh"

    (umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")
    # Without --force, munged wants a socket that every user can reach.
    daemon munged /usr/sbin/munged --foreground --force --key-file="$dir/munge.key" \
        --socket="$dir/munge.sock" --pid-file="$dir/munged.own-pid" --seed-file="$dir/munge.seed"
    await test -S "$dir/munge.sock"
    daemon slurmctld /usr/sbin/slurmctld -D
    await scontrol ping
    for node in node1 node2; do
        daemon "$node" /usr/sbin/slurmd -D -N "$node"
    done
    await both_are_up
}

configuration() {
    cat <<END
ClusterName=howdah
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=${ports[0]}
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$dir/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$dir/state
SlurmctldPidFile=$dir/slurmctld.own-pid
SlurmdPidFile=$dir/%n.own-pid
SlurmdSpoolDir=$dir/spool-%n
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,sched_min_interval=0,batch_sched_delay=0
ReturnToService=0
NodeName=node1 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=${ports[1]} CPUs=2 RealMemory=4096
NodeName=node2 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=${ports[2]} CPUs=2 RealMemory=4096
PartitionName=main Nodes=ALL Default=YES
PartitionName=other Nodes=ALL
END
}

both_are_up() {
    (($(sinfo --noheader --Node --partition=main --responding --states=idle,mixed,allocated | wc -l) == 2))
}

# What the cases in tests/conformance/cases/cluster ask of every scheduler.

scheduler_jobs() {
    squeue --noheader --name="$1"
}

lose_node() {
    scontrol update NodeName="$1" State=DOWN Reason=test
}

restore_nodes() {
    scontrol update NodeName=node1,node2 State=RESUME 2>/dev/null
    until both_are_up; do sleep 0.2; done
}
