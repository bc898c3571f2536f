# A task's part stays an incomplete upload until the job commits. A failed job aborts it, and the
# next job aborts those of a killed one.
echo first >a && echo x >b && put a b && mkfifo waiting go
echo 'case $mapreduce_map_input_file in */b) echo >"$1/waiting"; cat "$1/go"; exit 1 ;; esac; cat' >map.sh
start() {
  hadoop streaming -D howdah.slots=1 -D mapreduce.map.maxattempts=1 -files map.sh -input "$D/in" \
    -output "$D/out" -mapper "sh map.sh $PWD" -numReduceTasks 0 2>job.log &
  cat waiting >/dev/null
}
start && uploads && hadoop fs -test -e "$D/out" || echo 'no output yet'
echo >go
wait $! || uploads
start && kill -KILL $!
wait $! || uploads
stream -input "$D/in" -output "$D/out" -mapper cat && uploads
hadoop fs -ls -C "$D" | sed 's|.*/||'
