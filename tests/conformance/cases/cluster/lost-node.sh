# The tasks of a node that is lost run again elsewhere, and that uses up none of their attempts.
word_count
count -D mapreduce.map.maxattempts=1
eventually on_both_nodes
lose_node "$(nodes | tail -n 1)"
eventually grep 'Status : KILLED' job.log
finish
restore_nodes
same_as_local
counter Maps
nothing_is_left
