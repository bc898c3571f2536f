# A streaming job runs on both nodes, in few agents, and gives the local run's bytes and counters.
word_count
counter Maps 'Map input records' 'Reduce output records' >local.counters
count
eventually on_both_nodes
scheduler_jobs "$NAME" | wc -l
finish
same_as_local
counter Maps 'Map input records' 'Reduce output records' | diff - local.counters && cat local.counters
nothing_is_left
