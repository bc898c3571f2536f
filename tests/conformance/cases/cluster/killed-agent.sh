# An agent that is killed takes its programs with it, and is replaced, even if it is the only one.
word_count
count -D mapreduce.map.maxattempts=1 -D mapreduce.job.running.map.limit=1 -D mapreduce.job.running.reduce.limit=1
eventually test -s started/000000_0
read -r _ agent task <started/000000_0
kill -KILL "$agent"
eventually has_ended "$task"
finish
same_as_local
echo "$(cut -d ' ' -f 2 started/* | sort -u | wc -l) agents"
nothing_is_left
