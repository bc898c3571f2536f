# An archive is read through har:// by the shell and by jobs, and cannot be changed.
mkdir -p books/empty 'books/a b+c%' other
echo 'to be' >books/one && echo 'or not to be' | gzip >'books/a b+c%/二.gz' && : >books/zero
put books other
logged hadoop archive -D har.partfile.size=10 -archiveName x.har -p "$D/in" books "$D"
hadoop fs -ls -C "$D/x.har" | sed 's|.*/||'
case $D in *://*) har=har://${D/:\/\//-}/x.har ;; *) har=har:///user/$(id -un)/$D/x.har ;; esac
hadoop fs -get "$har" unpacked && ls unpacked && diff -r books unpacked/books && echo same
example wordcount "$har/books/one" "$har/books/a*" "$D/out" && hadoop fs -cat "$D/out/part*"
logged hadoop fs -rm "$har/books/one" && said 'cannot be changed'
logged hadoop archive -archiveName x.har -p "$D/in" "$D" && said 'already exists'
hadoop fs -cat "$D/x.har/_index" | head -n 2 >short && hadoop fs -put -f short "$D/x.har/_index"
logged hadoop fs -ls "$har" && said 'not a usable archive'
