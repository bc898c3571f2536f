# A file of several blocks, parts and ranges comes back the same, whole, in pieces and through a job.
seq 3000000 >big
hadoop fs -mkdir -p "$D" && hadoop fs -D dfs.blocksize=8m -put big "$D/big"
hadoop fs -cat "$D/big" | cmp - big && hadoop fs -tail "$D/big" | cmp - <(tail -c 1024 big) && echo same
howdah run --map 'tail -n 1' --maps 3 "$D/big" | grep -c .
howdah run --map cat --maps 3 --reducers 0 -o local "$D/big" && cat local/part* | wc -c
howdah run --map cat --maps 1 --reducers 0 -o "$D/out" big && hadoop fs -cat "$D/out/part*" | wc -c
