# A program that runs alone for most of a job is named with the flag that helps.
seq 1 10000 >in.txt
gzip -k in.txt
slow='sleep 2; cat'
job() { log=$1; shift; howdah run -D howdah.slots=4 "$@" 2>"$log" >/dev/null; }
job reducer.log --map cat --reduce "$slow" in.txt &
job gzip.log --map "$slow" in.txt.gz &
job map.log --map "$slow" in.txt &
wait
cp reducer.log job.log; said 'one reducer' '--reducers auto'
cp gzip.log job.log; said in.txt.gz 'cannot be split'
cp map.log job.log; said '--maps 4'
put in.txt
stream -input "$D/in" -output "$D/out" -mapper 'sed p'; said 's in your programs' 's in Howdah' hint
