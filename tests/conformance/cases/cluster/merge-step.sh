# With a merge step between maps and reducers, the output and the counters are the same.
word_count
count -D howdah.shuffle.merge.reads=0 -D mapreduce.reduce.speculative=false
finish
same_as_local
counter Maps 'Launched merge tasks' 'Shuffled Maps '
nothing_is_left
