# Cancelling a step costs a retry. Cancelling the allocation kills the job.
word_count
count -D mapreduce.map.maxattempts=1
eventually on_both_nodes
scancel "$(squeue --noheader --steps --format=%i | head -n 1)"
eventually grep 'Status : KILLED' job.log
scancel --name="$NAME"
wait "$client" || echo failed
said 'state KILLED'
no_output
nothing_is_left
hadoop fs -ls "$D" | grep -c howdah-job
