# The client and its JVM each outlive the other only to tidy up.
word_count
count
eventually on_both_nodes
master=$(pgrep -P "$client" java)
kill -KILL "$client"
eventually has_ended "$master"
applications "$NAME" '"\(.finalStatus): \(.diagnostics)"'
nothing_is_left

rm started/*
count
eventually on_both_nodes
kill -KILL "$(pgrep -P "$client" java)"
wait "$client" || said 'application master ended'
for pid in $(cut -d ' ' -f 2,3 started/*); do eventually has_ended "$pid"; done
no_output
# It holds no container, and would expire after ten minutes.
yarn application -kill "$(applications "$NAME" .id | tail -n 1)" >/dev/null 2>&1
nothing_is_left
