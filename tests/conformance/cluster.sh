# shellcheck shell=bash
# Helpers for the cases that need a scheduler. The service adds `scheduler_jobs NAME`,
# `lose_node NODE` and `restore_nodes`.
# shellcheck source=/dev/null
. "$SERVICE_DIR/cluster.sh"

# Tasks get the client's variables, and on loopback they see its folders.
export CASE=$PWD
LOCAL=(-D mapreduce.framework.name=local)
mkdir started

# eventually COMMAND...: wait until it succeeds. The harness ends a case that waits for ever.
eventually() { until "$@" >/dev/null 2>&1; do sleep 0.1; done; }

# word_count: put eight inputs into $D/in, and run `count` on this machine for `same_as_local`.
# Each map prints all of its records, notes "NODE AGENT PID" in started/, and waits for a file `go`.
word_count() {
  for file in 1 2 3 4 5 6 7 8; do seq "$file" "$file" 4000 >"part$file"; done
  put part?
  cat >map.sh <<'END'
#!/bin/bash
awk '{ print $1 % 997 "\t" $1 }'
echo "reporter:counter:Words,Maps,1" >&2
[[ $HOWDAH_NODE ]] || exit 0
echo "$HOWDAH_NODE $PPID $$" >"$CASE/started/${mapreduce_task_attempt_id#*_m_}"
until [[ -e $CASE/go && ! -e $CASE/hold-${mapreduce_task_attempt_id#*_m_} ]]; do sleep 0.1; done
END
  job=(-files map.sh -input "$D/in" -mapper map.sh -reducer 'cat -' -numReduceTasks 3)
  stream "${LOCAL[@]}" "${job[@]}" -output "$D/local" >/dev/null
}

# count [OPTION...]: start that job on the cluster, as process $client.
count() {
  hadoop jar "$STREAMING_JAR" -D "mapreduce.job.name=$NAME" -D "howdah.staging.dir=$D/staging" \
    "$@" "${job[@]}" -output "$D/out" 2>job.log &
  client=$!
}
NAME=${D##*/}

# finish: let the maps go on, and say how the job ended.
finish() {
  touch go
  if wait "$client"; then echo succeeded; else echo failed && tail -n 20 job.log >&2; fi
}

# same_as_local [DIR LOCAL]: compare the two results byte for byte.
same_as_local() {
  digest "${1:-$D/out}" >ours && digest "${2:-$D/local}" >theirs && grep -q ^part ours &&
    diff ours theirs && echo "the local run's bytes"
}

nodes() { cat started/* | cut -d ' ' -f 1 | sort -u; }
on_both_nodes() { (($(nodes | wc -l) == 2)); }

# has_ended PID: a process that nobody has reaped yet counts as ended.
has_ended() { [[ $(ps -o stat= -p "$1") != [^Z]* ]]; }

# nothing_is_left: wait until the job has no process, no place at the scheduler and no staged file.
nothing_is_left() {
  cat started/* 2>/dev/null | while read -r _ agent task; do
    eventually has_ended "$agent" && eventually has_ended "$task"
  done
  eventually is_unscheduled
  eventually is_unstaged
  echo "nothing is left"
}
is_unscheduled() { [[ -z $(scheduler_jobs "$NAME") ]]; }
is_unstaged() { ! hadoop fs -ls -R "$D/staging" | grep howdah-job-; }

no_output() { hadoop fs -test -e "$D/out" || echo "no output"; }

# privately SCRIPT: run it where the folder private/ has contents that no node sees.
privately() {
  mkdir -p private
  unshare --map-root-user --mount bash -ec "mount -t tmpfs none private; $1"
}
