# A failure that needs several records, none, or bad luck is called that.
seq 1 1000 >in.txt
replay() { howdah replay >job.log 2>&1; said "$@" 'fatal record'; }
replay 'no job'
logged howdah run --map "awk '\$1 == 20 { seen = 1 } seen && \$1 == 700 { exit 1 }'" in.txt
replay several in.txt:20 in.txt:700
logged howdah run --map 'cat; exit 1' in.txt
replay 'no input'
logged howdah run --map '[ -e once ] || { touch once; exit 1; }' in.txt
replay flaky
