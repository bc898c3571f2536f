# --overwrite replaces an output only on success, and no job leaves anything else behind.
echo old >old && echo new >new
logged howdah run --map cat --reducers 2 -o "$D/out" old
logged howdah run --map false --overwrite -o "$D/out" new
hadoop fs -cat "$D/out/part*"
logged howdah run --map cat --overwrite -o "$D/out" new
show
hadoop fs -ls -C "$D" | sed 's|.*/||'
