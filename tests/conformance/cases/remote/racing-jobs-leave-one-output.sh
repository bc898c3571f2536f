# A job whose output another job wrote meanwhile fails, and leaves that output alone.
echo slow >slow && echo quick >quick && mkfifo started go
howdah run --map 'echo >started; cat go -' -o "$D/out" slow 2>job.log &
cat started >/dev/null
howdah run --map cat -o "$D/out" quick
: >go
wait $! || said 'written while this job ran'
show
