# An agent that hangs with its connection open is given up after a deadline, and ended.
word_count
count -D howdah.cluster.timeout=5000 -D mapreduce.map.speculative=false
eventually test -s started/000000_0
read -r _ agent _ <started/000000_0
kill -STOP "$agent"
finish
said 'silent for 5s'
same_as_local
nothing_is_left
