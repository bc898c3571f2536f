# However the client is ended, it leaves no output and nothing running.
word_count
by_command() { mapred job -kill "$(grep -om1 'job_[0-9_]*' job.log)" >/dev/null 2>&1; }
for way in 'kill -KILL $client' 'kill -TERM $client' by_command; do
  echo "== $way"
  rm -f started/*
  count
  eventually on_both_nodes
  eval "$way"
  wait "$client" 2>/dev/null || echo failed
  nothing_is_left
  no_output
done
said 'state KILLED'
