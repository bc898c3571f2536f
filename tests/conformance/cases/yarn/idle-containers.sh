# A job that has filled the cluster gives back the containers that it no longer needs.
word_count
touch hold-000000_0
count -D mapreduce.map.speculative=false
holds() { (($(applications "$NAME" .runningContainers) $1)); }
eventually holds '== 8'
echo "== meanwhile another job says why it waits"
hadoop jar "$STREAMING_JAR" -input "$D/in/part1" -output "$D/second" -mapper cat 2>second.log &
second=$!
eventually grep 'is waiting in queue root.default for a container of 1024 MB' second.log
touch go
wait $second && echo "and then runs"
eventually holds '<= 3'
rm hold-000000_0
finish
same_as_local
