# A listing of several pages is complete and in order.
mkdir many && (cd many && seq -w 2500 | xargs touch)
put many
hadoop fs -ls -C "$D/in/many" | sed 's|.*/||' | cmp - <(seq -w 2500) && echo complete
hadoop fs -rm -r "$D/in/many" >/dev/null && hadoop fs -ls "$D/in" && echo empty
