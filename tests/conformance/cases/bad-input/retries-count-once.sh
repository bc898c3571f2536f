# A task is tried again up to its limit, and only the attempt that succeeds gives output and counters.
cat >flaky.sh <<'EOF'
cat
echo reporter:counter:Flaky,runs,1 >&2
[ "${mapreduce_task_attempt_id##*_}" -ge 2 ]
EOF
echo row >in.txt
put in.txt
stream -files flaky.sh -input "$D/in" -output "$D/out" -mapper 'sh flaky.sh' -reducer 'sh flaky.sh'
show
counter runs 'Map input records'
grep -cE 'Task Id : attempt_[0-9]+_[0-9]{4}_[mr]_0+_[01], Status : FAILED$' job.log
stream -D mapred.map.max.attempts=2 -files flaky.sh -input "$D/in" -output "$D/two" -mapper 'sh flaky.sh'
