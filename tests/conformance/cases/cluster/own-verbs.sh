# `run` takes piped input and prints its result on a cluster too, and --on beats the site's files.
echo 'sed "s/$/ ${HOWDAH_NODE:+on a node}/"' >where.sh
printf 'b\na\n' | howdah run --on "$SERVICE_SCHEDULER" --map 'sh where.sh' | cat -A
printf 'b\na\n' | howdah run --on local --map 'sh where.sh' | cat -A
printf 'b a b\n' >words && put words
howdah example wordcount --on "$SERVICE_SCHEDULER" "$D/in" "$D/out" && show
echo "== a failure is reported, logged and replayed as it is locally"
printf 'good\nbad\n' | logged howdah run --map 'if grep bad; then echo "no good" >&2; exit 3; fi'
said 'exit code 3' 'no good'
howdah logs >job.log && said 'no good'
howdah replay >job.log 2>&1
said 'exit code 3'
find "$HOME" . -name '.howdah-job-*' | wc -l
