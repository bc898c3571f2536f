# `yarn application` asks the resource manager, where a kill ends the job. `yarn logs` has its tasks' logs.
word_count
count
eventually on_both_nodes
app=$(grep -om1 'application_[0-9_]*' job.log)
yarn application -list 2>/dev/null | grep "$NAME" | cut -f 1,3,6 | tr -d ' ' | sed "s/$app/APP/"
yarn node -list 2>/dev/null | grep Total
yarn application -kill "$app" 2>/dev/null | sed "s/$app/APP/"
wait "$client" || said 'state KILLED' 'was killed by user'
nothing_is_left
no_output
yarn application -status "$app" 2>/dev/null | grep Final-State

echo "== logs"
stream -input "$D/in/part1" -output "$D/out" -mapper 'sh -c "cat; echo from the mapper >&2"'
app=$(grep -om1 'application_[0-9_]*' job.log)
yarn logs -applicationId "$app" | grep 'from the mapper'
# Anyone else gets what the node managers have gathered.
has_agents_log() { HOWDAH_HOME=$PWD/other yarn logs -applicationId "$app" | grep 'LogType:stderr'; }
eventually has_agents_log && echo "the agent's log"
