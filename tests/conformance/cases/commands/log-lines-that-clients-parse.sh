# The log has the shapes that mrjob and luigi match, and nothing between them.
echo row >in.txt
put in.txt
stream -D mapreduce.job.reducers=2 -input "$D/in" -output "$D/out" -mapper cat
grep -vE "^([0-9-]{10} [0-9:]{8},[0-9]{3} (INFO|WARN) [a-zA-Z.]+: |$(printf '\t'))" job.log
grep -oE 'Running job: job_[0-9]+_[0-9]{4}$| map 100% reduce 100%$|completed successfully$|Counters: [0-9]+$|Output directory: ' job.log | sed -E 's/[0-9]+/N/g'
said 'did you mean mapreduce.job.reduces'
