# A job reads and writes on after one of two data nodes has died under it, and so do commands that
# were in the middle of a file. The name node goes on handing out the dead node throughout.
seq 3000000 >in.txt
hadoop fs -mkdir -p "$D" && hadoop fs -put in.txt "$D/in" && echo first | hadoop fs -put - "$D/log"
fill() { # fill NAME OPTION...: put in.txt twice, with the node's death in between.
  { cat in.txt && touch "$1.begun" && until [ -d dead ]; do sleep 0.1; done && cat in.txt; } |
    hadoop fs "${@:2}" -put - "$D/$1"
}
fill blocks -D dfs.blocksize=4m &
fill block -D dfs.replication=3 &
until [ -e blocks.begun ] && [ -e block.begun ]; do sleep 0.1; done

echo 'mkdir "$1/dead" 2>/dev/null && kill -KILL "$(cat "$SERVICE_DIR/datanode1.pid")"; cat' >map.sh
stream -D mapreduce.job.maps=7 -D dfs.blocksize=2m -D mapreduce.reduce.maxattempts=1 -files map.sh \
  -input "$D/in" -output "$D/out" -mapper "sh map.sh $PWD" -numReduceTasks 2
hadoop fs -cat "$D/out/part*" | tr -d '\t' | sort -n | cmp - in.txt && echo 'whole output'
wait
for name in blocks block; do
  hadoop fs -cat "$D/$name" | cmp - <(cat in.txt in.txt) && hadoop fs -stat '%n is whole, %r copies' "$D/$name"
done
echo second | hadoop fs -appendToFile - "$D/log" && apache -cat "$D/log"
hadoop fs -ls -R -C "$D"
