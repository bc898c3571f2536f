# Ctrl-C, SIGTERM and SIGKILL end a program and its descendants, and leave no output folder.
# The pipe reaches its end only when every process that holds it has gone.
mkfifo alive
printf 'exec 3>"$1"\nsleep 300 &\necho running >&3\nsleep 300\n' >linger.sh
echo row >in.txt
put in.txt
set -m
for signal in INT TERM KILL; do
  hadoop streaming -files linger.sh -input "$D/in" -output "$D/out" -mapper "sh linger.sh $PWD/alive" 2>job.log &
  { read -r; kill -"$signal" $!; cat; } <alive
  wait $! || echo "$signal: failed"
  hadoop fs -test -e "$D/out" || echo "no output folder"
  howdah run --map cat --reduce "sh linger.sh alive" -o out in.txt 2>job.log &
  { read -r; kill -"$signal" $!; cat; } <alive
  wait $! || echo "$signal: run $?"
  [ -e out ] || echo "no output folder"
done
stream -input "$D/in" -output "$D/out" -mapper cat
hadoop fs -ls -C "$D" | sed 's|.*/||'
