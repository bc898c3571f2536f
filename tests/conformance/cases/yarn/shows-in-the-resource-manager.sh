# The job's name, queue, priority, memory and cores reach YARN, which shows its progress and its end.
word_count
shown() { applications "$NAME" "$1" | tail -n 1; }
touch go hold-000007_0
count -D mapreduce.job.queuename=urgent -D mapreduce.job.priority=HIGH -D mapreduce.map.memory.mb=2048 \
  -D mapreduce.map.cpu.vcores=2 -D mapreduce.job.running.map.limit=1 -D mapreduce.job.running.reduce.limit=1
is_under_way() { (($(shown '.progress | floor') >= 40)); }
eventually is_under_way
shown '"\(.state) in \(.queue), priority \(.priority), \(.runningContainers) container of \(.allocatedMB) MB"'
[[ $(shown .applicationTags) == $(grep -om1 'job_[0-9_]*' job.log) ]] && echo "tagged with the job's id"
[[ $(grep -o 'Submitted application .*' job.log) == "Submitted application $(shown .id)" ]] && echo "named in the log"
rm hold-000007_0
finish
shown '"\(.finalStatus) \(.progress | floor)"'

echo "== a failure"
stream -D "mapreduce.job.name=$NAME" -input "$D/in/part1" -output "$D/failed" -mapper 'sh -c "echo no good >&2; exit 3"'
shown .finalStatus
shown .diagnostics >job.log && said 'no good'

echo "== a job that is refused for its input is never submitted"
stream -D "mapreduce.job.name=$NAME" -input "$D/missing" -output "$D/refused" -mapper cat
applications "$NAME" .id | wc -l
