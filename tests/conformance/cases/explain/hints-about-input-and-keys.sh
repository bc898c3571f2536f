# A hidden input, lines with no tab and a hot key draw a hint. Their sound neighbours draw none.
mkdir in
echo 'to be or not to be' >in/play.txt
touch in/_SUCCESS
echo sum >in/.play.txt.crc
job() { howdah run "$@" 2>job.log >/dev/null; }
job --map "tr ' ' '\n'" --reduce 'uniq -c' --reducers 2 in; wc -c <job.log | tr -d ' '
job --map cat --reduce 'uniq -c' in; said hint
job --map "awk '{ print \$1, 1 }'" --reduce "awk '{ print }'" in; said 'no tab' '"to 1"'
echo more >in/_2024.txt
job --map cat in; said _2024.txt hidden
job --map cat 'in/*.txt'; said _2024.txt
seq 1 10000 | awk '{ print ($1 % 5 ? "null" : $1) "\t1" }' >skewed.txt
job --map cat --reducers 4 skewed.txt; said '"null" has 80%'
job --map cat skewed.txt; said 'hot key'
