# distbbp gives the same bits however it is cut up, saves each job's sum, and computes only what is not saved.
example distbbp 4,000 2 1 m 2 "$D/remote" local | tail -n 3
ls local | wc -l
hadoop fs -ls -C "$D/remote" | sed -n '1p;$p'
hadoop fs -cat "$D/remote/P8_1.job000.txt" | sed 's/value=[0-9]*, dur.*//'
example distbbp 4000 9 2 r 3 "$D/other" other | tail -n 2
rm other/P8_3.job002* other/P20_9.*
example distbbp 4000 1 2 x 1 "$D/other" other | grep -E 'computation|digits' | sed 's/ . (/ (/'
example distbbp 4000 1 5 m 1 "$D/other" other | grep computation
example distbbp 4004 1 1 m 1 "$D/other" other | tail -n 1
said 'another <b>' other/P
example distbbp 0 14 3 m 2 "$D/first" first | tail -n 3
