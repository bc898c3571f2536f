# Three jobs run at once. Each kill ends its own job, children and all; the third job finishes.
mkfifo one two three go
printf 'exec 3>"$1"\necho running >&3\nread -r _ <"$2"\ncat\n' >wait.sh
echo row >in.txt
put in.txt
start() {
  hadoop streaming -D mapreduce.job.name="$1" -files wait.sh -input "$D/in" -output "$D/$1" \
    -mapper "sh wait.sh $PWD/$1 $PWD/go" 2>"$1.log" &
}
id() { grep -o -m 1 'job_[0-9]*_[0-9]*' "$1.log"; }
start one; one=$!
start two; two=$!
start three; three=$!
exec 4<one 5<two 6<three
mapred job -set-priority "$(id three)" HIGH
mapred job -list | tail -n +3 | cut -f 2,3,7 | tr -d ' ' | sort
mapred queue -info default -showJobs | grep Total

mapred job -kill "$(id one)" | sed 's/job_.*/ID/'
wait $one || cat <&4
yarn application -kill "$(id two | sed s/job/application/)" 2>/dev/null | sed 's/application_.*/ID/'
wait $two || cat <&5
mapred job -kill "$(id one)" | sed 's/job_[0-9_]*/ID/'
echo >go
wait $three && hadoop fs -cat "$D/three/part-00000"
hadoop fs -ls -C "$D" | sed 's|.*/||'
howdah jobs | awk 'NR > 1 { print $NF, $2 }' | sort
