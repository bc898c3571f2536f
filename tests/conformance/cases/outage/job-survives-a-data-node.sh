# A job reads and writes on after one of two data nodes has died under it.
seq 1000000 >in.txt
hadoop fs -mkdir -p "$D" && hadoop fs -put in.txt "$D/in"
echo 'mkdir "$1/once" 2>/dev/null && kill -KILL "$(cat "$SERVICE_DIR/datanode1.pid")"; cat' >map.sh
stream -D mapreduce.job.maps=7 -files map.sh -input "$D/in" -output "$D/out" -mapper "sh map.sh $PWD" -numReduceTasks 4
hadoop fs -cat "$D/out/part*" | tr -d '\t' | sort -n | cmp - in.txt && echo whole
ls -d once
hadoop fs -put in.txt "$D/later" && hadoop fs -stat '%r copies' "$D/later"
