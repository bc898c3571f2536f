# Each mistake gets Hadoop's exit code and a message that names its cause.
echo row >in.txt
put in.txt
job() { cause=$1; shift; hadoop streaming "$@" 2>job.log >/dev/null; echo "$? $(said "$cause")"; }
job -mappper -input "$D/in" -output "$D/out" -mappper cat
job -output -input "$D/in" -mapper cat
job 'option: mapper' -input "$D/in" -output "$D/out" -mapper -reducer cat
job 'already exists' -input "$D/in" -output "$D/in" -mapper cat
job absent -input "$D/absent" -output "$D/out" -mapper cat
job many -input "$D/in" -output "$D/out" -numReduceTasks many
job com.example.Mine -input "$D/in" -output "$D/out" -partitioner com.example.Mine
job skip.outdir -input "$D/in" -output "$D/out" -D mapred.skip.out.dir=bad
printf 'seq 1 5000 >&2\necho "last $1" >&2\nexit 7\n' >fail.sh
job 'last words' -files fail.sh -input "$D/in" -output "$D/out" -mapper 'sh fail.sh words'
hadoop fs -test -e "$D/out" || echo "no output folder"
logged howdah run --map 'sh fail.sh gasp' -o out in.txt
said 'last gasp'
logged howdah run --map cat -o out absent.txt
said absent.txt
ls -A
