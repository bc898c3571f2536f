# SIGTERM leaves a killed job. SIGKILL leaves one that died, which cannot be killed again.
mkfifo alive
echo row >in.txt
for signal in TERM KILL; do
  howdah run --map 'exec 3>alive; echo running >&3; sleep 300' in.txt &
  { read -r; howdah jobs -n 1 | awk 'NR > 1 { print $2 }'; kill -"$signal" $!; cat; } <alive
  wait $! 2>/dev/null
  howdah jobs -n 1 | awk 'NR > 1 { print $2 }'
done
mapred job -kill "$(howdah jobs -n 1 | grep -o 'job_[0-9_]*')" | sed 's/job_[0-9_]*/ID/'
mapred job -list | head -n 1
