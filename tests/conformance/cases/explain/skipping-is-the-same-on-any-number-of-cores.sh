# The limit is for the whole job, in any format, and counters leave out what was set aside.
seq 1 9000 | sed 's/^\(1\|2\|4500\|9000\)$/oops \1/' >numbers.txt
gzip -k numbers.txt
mapper="awk '/oops/ { exit 3 } { print \"n\"; print \"reporter:counter:Mine,Seen,1\" >\"/dev/stderr\" }'"
job() { logged howdah run --map "$mapper" --reduce 'wc -l' -o out --overwrite "$@"; }
for flags in '-D howdah.slots=1 --maps 5 numbers.txt' '-D howdah.slots=4 --maps 5 numbers.txt' numbers.txt.gz; do
  job --skip-bad-records 3 $flags; said 'than the 3'
  job --skip-bad-records 4 $flags; cat out/part-* out/_skipped/* | tr -d ' ' | paste -sd' ' -
done
howdah run --map "$mapper" --reduce 'wc -l' --skip-bad-records 4 <numbers.txt 2>job.log | tr -d ' '
said 'set aside: 4' 'oops 4500'
logged howdah run --map 'cat; exit 1' --skip-bad-records 99999 numbers.txt; said 'no record is to blame'
