# teragen, terasort and teravalidate all run on the cluster, and agree with the local run.
sizes=(-D mapreduce.job.reduces=8 -D mapreduce.input.fileinputformat.split.maxsize=500000)
example teragen -D mapreduce.job.maps=4 200000 "$D/rows"
example terasort "${LOCAL[@]}" "${sizes[@]}" "$D/rows" "$D/local"
# A node may be slow to join so short a job.
for _ in 1 2 3 4 5; do
  hadoop fs -rm -r -f "$D/out" >/dev/null
  example terasort "${sizes[@]}" "$D/rows" "$D/out" >ending
  events=$(find "$HOME" -path "*/$(grep -om1 'job_[0-9_]*' job.log)/events.jsonl")
  hosts=$(grep -o '"host":"[^"]*"' "$events" | sort -u | wc -l)
  ((hosts < 2)) || break
done
echo "$(cat ending) on $hosts nodes"
same_as_local
example teravalidate "$D/out" "$D/report"
example teravalidate "${LOCAL[@]}" "$D/local" "$D/local-report"
same_as_local "$D/report" "$D/local-report"
hadoop fs -cat "$D/report/part*" | cut -f 1
