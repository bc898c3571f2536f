# After SIGKILL, ps finds a process group that the watcher was never told of, as one that has just started is.
mkfifo alive
echo row >in.txt
howdah run --map 'set -m; { echo running; exec sleep 300; } >alive & wait' in.txt &
{ read -r; kill -KILL $!; cat; } <alive
echo "all have ended"
