# --total-order cuts by the keys that the mapper emits, so that the parts concatenate in key order.
seq 3000 >numbers.txt
howdah run --map 'tr 0-9 9876543210' --reducers 3 --total-order -o sorted numbers.txt
for part in sorted/part-*; do test "$(wc -l <"$part")" -gt 500 && echo "${part#sorted/} has its share"; done
cat sorted/part-* | cmp - <(tr 0-9 9876543210 <numbers.txt | LC_ALL=C sort) && echo "sorted across parts"
