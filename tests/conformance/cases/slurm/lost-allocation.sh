# A job that loses its only node gets another allocation.
word_count
count -D howdah.slurm.tasks=1
eventually test -s started/000000_0
lose_node "$(nodes)"
eventually on_both_nodes
finish
restore_nodes
said 'another allocation'
same_as_local
