# Agents do not wait for ever on a client that hangs. If it wakes, it gets new ones.
word_count
count -D howdah.cluster.timeout=5000
eventually test -s started/000000_0
read -r _ agent task <started/000000_0
kill -STOP "$client"
eventually has_ended "$agent"
eventually has_ended "$task"
kill -CONT "$client"
finish
same_as_local
