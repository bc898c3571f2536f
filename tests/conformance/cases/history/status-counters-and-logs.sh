# A finished job through each of Hadoop's commands, with their exit codes.
printf 'cat\necho "reporter:counter:Audit,Seen,7" >&2\necho "a note" >&2\n' >mapper.sh
printf 'a\nb\n' >in.txt
put in.txt
stream -D mapred.job.name="$(printf 'my\tjob')" -D mapred.job.queue.name=night -files mapper.sh \
  -input "$D/in" -output "$D/out" -mapper 'sh mapper.sh'
app=$(sed -n 's/.*Submitted application //p' job.log)
id=job_${app#application_}
try() { "$@" 2>&1 | sed "s/${app#application_}/ID/g"; echo "exit ${PIPESTATUS[0]}"; }

hadoop job -list | head -n 1
mapred job -list all | tail -n +2 | cut -f 2,3,6,7 | tr -d ' '
mapred job -status "$id" | grep -E 'Number of|completion|state|Seen'
for name in "org.apache.hadoop.mapreduce.TaskCounter MAP_INPUT_RECORDS" "Audit Never" \
  "org.apache.hadoop.mapreduce.JobCounter TOTAL_LAUNCHED_MAPS" \
  "org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter BYTES_READ"; do
  mapred job -counter "$id" $name
done
mapred job -counter "$id" 'Map-Reduce Framework' 'Reduce input groups'
try mapred job -events "$id" 0 10
mapred job -history all "$id" | grep -E '^(Status|Map|Reduce|SUCC|\|Audit)' | sed "s/$id/ID/" | tr -s ' '
mapred job -history "$id" -outfile report.json -format json
python3 -c 'import json; print(json.load(open("report.json"))["counters"]["Audit"][0]["mapValue"])'
try mapred job -kill "$id"
try mapred job -status job_1_0001
try mapred job -status ../x
mapred job -status >/dev/null 2>&1; echo "exit $?"

try yarn application -list | head -n 1
yarn application -list -appStates FINISHED,killed | tail -n +3 | cut -f 3,5-8 | tr -d ' '
yarn application -status "$app" | grep -E 'State|Progress'
try yarn application -kill "$app"
try yarn application -kill application_1_0001
yarn logs -applicationId "$app" | grep -cE '^Container: container_'
yarn logs -containerId "container_${app#application_}_01_000002" -size -5 | grep -A 1 -E '^LogContents'
mapred job -logs "$id" "attempt_${id#job_}_m_000000_0" | grep note
try yarn logs -applicationId application_1_0001
mapred queue -list | grep Name
