# On a full cluster the job says why it waits, starts when there is room, and leaves the queue if killed.
word_count
coproc salloc --quiet --nodes=2 --exclusive sh -c 'echo full; read -r _'
read -r _ <&"${COPROC[0]}"
count
eventually grep 'is waiting' job.log
kill -KILL "$client"
wait "$client" 2>/dev/null
nothing_is_left
count
eventually grep 'is waiting' job.log
echo >&"${COPROC[1]}"
finish
same_as_local
