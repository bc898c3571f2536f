# Four attempts give four of the lines that mrjob looks for, and one report.
printf 'echo "the last" words >&2\nexit 7\n' >fail.sh
echo x >in.txt
put in.txt
stream -files fail.sh -input "$D/in" -output "$D/out" -mapper 'sh fail.sh'
grep -c 'Task Id : attempt_.*, Status : FAILED' job.log
grep -c 'the last words' job.log
said 'exit code 7' in.txt:0+2 'howdah replay job_'
logged howdah run --map 'sh fail.sh' -D mapreduce.map.maxattempts=3 in.txt
grep -c 'the last words' job.log
