# A shuffle file that is damaged, and one that is gone, are made again.
word_count
touch go hold-000007_0
count -D mapreduce.map.speculative=false
shuffle_file() { hadoop fs -ls -R "$D/staging" | awk "/shuffle.attempt.*_m_$1\$/ { print \$NF }" | grep .; }
# The history has a map's end only once its file is whole.
have_ended() { (($(cat "$HOME"/.local/share/howdah/*/job_*/events.jsonl | grep -c Succeeded) >= 11 + 7)); }
eventually have_ended
damaged=$(shuffle_file 000000_0)
hadoop fs -get "$damaged" file
printf 'XXXX' | dd of=file bs=1 seek=100 conv=notrunc status=none
hadoop fs -put -f file "$damaged"
hadoop fs -rm -skipTrash "$(shuffle_file 000001_0)" >/dev/null
rm hold-000007_0
finish
ls started | grep _1$
same_as_local
counter Maps
