# shellcheck shell=bash
howdah install "$HOME/hadoop" >/dev/null 2>&1
cat >luigi.cfg <<END
[hadoop]
streaming-jar = $HOME/hadoop/share/hadoop/tools/lib/$STREAMING_JAR
python-executable = python3
[retcode]
task_failed = 1
END
luigi=(python3 -m luigi --local-scheduler --module luigi_words)

echo "== two jobs in a row"
logged "${luigi[@]}" Total
howdah jobs | awk 'NR > 1 { print $2 }'

echo "== the HDFS client"
python3 luigi_words.py

echo "== SIGTERM to luigi kills its job"
mkfifo alive
"${luigi[@]}" Stuck --pipe "$PWD/alive" >/dev/null 2>job.log &
# The pipe reaches its end when the mapper has gone.
{
    read -r
    until grep -q 'Running job' job.log; do sleep 0.05; done
    kill -TERM $!
    cat
} <alive
wait
howdah jobs -n 1 | awk 'NR > 1 { print $2 }'
hadoop fs -ls -C /words
