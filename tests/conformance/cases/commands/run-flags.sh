# `howdah run` is quiet in a pipe, survives a closed one, and takes its flags and settings.
seq 1 100000 >n.txt
howdah run --map cat n.txt 2>job.log | head -n 1
echo "${PIPESTATUS[0]} $(wc -c <job.log)"
howdah run --map 'cut -c1' --combine 'uniq' --reduce 'uniq -c' --maps 2 --memory 20M n.txt | head -n 1
howdah run --map cat --reducers 3 -o out n.txt && ls out
howdah run --map cat --reducers auto n.txt | sort -n | cmp - n.txt && echo "auto loses nothing"
printf 'b\na\n' | howdah run --map cat --reducers 0
printf '9\n10\n' | howdah run --map cat -D mapreduce.job.output.key.comparator.class=KeyFieldBasedComparator -D mapreduce.partition.keycomparator.options=-nr
echo dash | howdah run --map 'grep -v "[0-9]"' n.txt -
