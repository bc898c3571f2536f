# Each finding comes with the smallest key that differs, and with no other finding.
cat >sum.awk <<'EOF'
BEGIN { FS = OFS = "\t" }
$1 != key { if (NR > 1) print key suffix, sum; key = $1; sum = 0 }
{ sum += $2 }
END { if (NR && !forget) print key suffix, sum }
EOF
seq 1 2000 | awk '{ print "k" $1 % 10 "\t" $1 }' >in.txt
check() { howdah check "$@" >job.log 2>&1; echo "$? $(grep -E '^(The|Could)' job.log | cut -d: -f1)"; }
sum='awk -f sum.awk'
check --map cat --reduce 'awk -v forget=1 -f sum.awk' in.txt; said 'last key' 'key that differs is "k'
check --map cat --reduce 'wc -l' in.txt; said 'last key'
check --map cat --combine 'awk -v suffix=x -f sum.awk' --reduce "$sum" in.txt; said '"k0x"'
check --map 'tail -n +2' --reducers 0 in.txt
check --map 'tail -n +2' --header --reduce "$sum" in.txt
check --map 'sed "s/^/$$/"' --reduce "$sum" in.txt
check --map 'grep absent' --reduce "$sum" in.txt
check --map "cut -f1" --reduce 'uniq -c' in.txt
check --map "awk '\$2 == 77 { exit 1 } 1'" --reduce "$sum" in.txt
check --map "awk '\$2 == 77 { exit 1 } 1'" --reduce "$sum" --skip-bad-records 1 in.txt
put in.txt
stream -files sum.awk -input "$D/in" -output "$D/out" -mapper 'tail -n +2' -reducer "$sum"
check "$(grep -o -m 1 'job_[0-9_]*' job.log | head -n 1)"
