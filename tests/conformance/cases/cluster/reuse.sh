# Within a limit on running tasks, one agent runs task after task.
word_count
count -D mapred.job.map.capacity=1 -D mapred.job.reduce.capacity=1
finish
same_as_local
echo "$(ls started | wc -l) maps in $(cut -d ' ' -f 2 started/* | sort -u | wc -l) agent"
