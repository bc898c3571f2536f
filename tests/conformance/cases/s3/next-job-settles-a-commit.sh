# A job that died after writing its manifest is finished by the next, or undone if its data is gone.
echo first >a && echo x >b && put a b && mkfifo waiting
echo 'case $mapreduce_map_input_file in */b) echo >"$1/waiting"; sleep 100 ;; esac; cat' >map.sh
die_in_commit() {
  hadoop streaming -D howdah.slots=1 -files map.sh -input "$D/in" -output "$D/$1" \
    -mapper "sh map.sh $PWD" -numReduceTasks 0 2>job.log &
  cat waiting >/dev/null && kill -KILL $!
  record=$(hadoop fs -cat "$D/.howdah-job-$1/*/*/part-*")
  job=$(hadoop fs -ls -C "$D/.howdah-job-$1")
  echo "{\"uploads\": [$record], \"copies\": [], \"folders\": [], \"stale\": [], \"success_marker\": true,
    \"jobs\": [[{\"S3\": \"howdah\"}, \"${job#s3a://howdah}\"]]}" | hadoop fs -put - "$D/.howdah-job-$1/manifest"
}
die_in_commit finished
stream -input "$D/in" -output "$D/finished" -mapper cat && said 'already exists' && show "$D/finished"
die_in_commit undone
s3 DELETE "${D#s3a://howdah/}/undone/part-00000?uploadId=$(sed 's/.*"id":"\([^"]*\).*/\1/' <<<"$record")"
stream -input "$D/in" -output "$D/undone" -mapper cat && show "$D/undone"
hadoop fs -ls -C "$D" | sed 's|.*/||'
