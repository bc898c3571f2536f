# -background returns while the job runs, and still reports a job that cannot start.
echo word >in.txt && put in.txt
mkfifo gate
stream -background -input "$D/in" -output "$D/out" -mapper "cat '$PWD/gate'"
said 'Running job: job_' 'running in background'
echo late >gate
until hadoop fs -test -e "$D/out/_SUCCESS"; do sleep 0.05; done
show
hadoop streaming -background -input "$D/in" -output "$D/out" -mapper cat 2>job.log
echo "exit $?"
grep -c 'Command Failed' job.log
