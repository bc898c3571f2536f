# Every command ends as it would have, and without complaint, when nobody reads what it prints.
exec 3> >(:)
wait $!

echo 'to be or not to be' >in.txt
put in.txt
howdah run --map 'exit 3' in.txt 2>/dev/null
failed=$(howdah jobs | awk 'NR == 2 { print $1 }')
application=${failed/job/application}

# In a line, $new is a path that does not exist yet.
while read -r line; do
  new=$((n += 1)); eval "$line" >/dev/null 2>&1 </dev/null; open=$?
  new=$((n += 1)); eval "$line" >&3 2>said </dev/null; no_stdout=$?
  new=$((n += 1)); eval "$line" >&3 2>&3 </dev/null; neither=$?
  grep -i 'pipe\b\|panic\|internal error' said
  [ "$open $open" = "$no_stdout $neither" ] || echo "$line: $open, but $no_stdout and $neither"
  echo "$line" >>tried
done <<'END'
howdah --help
howdah --version
howdah nonsense
howdah run --map cat in.txt
howdah run --map cat -o $new in.txt
howdah run --map 'exit 3' in.txt
howdah example wordcount in.txt $new
howdah example pi 1 1
howdah example wordcount
howdah jobs
howdah jobs --json
howdah logs $failed
howdah logs --json
howdah ui --help
howdah replay $failed
howdah check --map cat in.txt
howdah check --map 'head -n 1; echo $$' in.txt
howdah install $new
howdah new shell $new
howdah new shell .; howdah new shell .
howdah completions bash
howdah man $new
howdah setup java --help
hadoop
hadoop --help
hadoop nonsense
hadoop version
hadoop fs --help
hadoop fs -help
hadoop fs -ls $D/in
hadoop fs -cat $D/in/in.txt
hadoop fs -ls $D/in $D/missing
hadoop fs -cat $D/missing
hadoop jar $EXAMPLES_JAR
hadoop jar $EXAMPLES_JAR grep
hadoop jar $EXAMPLES_JAR wordmean $D/in $D/$new
hadoop jar $EXAMPLES_JAR wordcount $D/missing $D/$new
hadoop distcp $D/in $D/$new
hadoop distcp $D/missing $D/$new
hadoop archive
hdfs getconf -confKey fs.defaultFS
hdfs getconf -confKey missing
hdfs fsck /
hdfs dfsadmin -report
mapred streaming
mapred streaming -help
mapred streaming -verbose -input $D/in -output $D/$new -mapper cat && hadoop fs -test -d $D/$new
mapred streaming dumptb $D/in
mapred job -list all
mapred job -status $failed
mapred job -status job_1_0001
mapred queue -list
yarn application -list
yarn logs -applicationId $application
END

howdah --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' | while read -r verb; do
  [ "$verb" = help ] || grep -q "^howdah $verb" tried || echo "howdah $verb was not tried"
done
echo done
