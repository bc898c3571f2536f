# Apache's client reads what Howdah wrote, an archive too, and the reverse.
mkdir tree && seq 400000 >'tree/大 象' && : >tree/empty
hadoop fs -mkdir -p "$D" && hadoop fs -D dfs.blocksize=1m -D dfs.replication=1 -put tree "$D/ours"
hadoop archive -archiveName ours.har -p "$D/ours" "$D"
mkdir back && apache -get "$D/ours" "har://${D/:\/\//-}/ours.har" "file://$PWD/back"
diff -r tree back/ours && diff -r tree back/ours.har && echo 'Apache reads ours'
apache -put "file://$PWD/tree" "$D/theirs" && hadoop fs -get "$D/theirs" && diff -r tree theirs && echo 'we read theirs'
apache -ls -R "$D" | diff - <(hadoop fs -ls -R "$D") && echo 'same listing'
apache -checksum "$D/ours/大 象" | diff - <(hadoop fs -checksum "$D/ours/大 象") && echo 'same checksum'
hadoop fs -stat '%r %o' "$D/ours/大 象"
