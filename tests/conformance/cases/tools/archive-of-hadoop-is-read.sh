# An archive that Hadoop's own tool wrote is listed and read.
put "$DATA/tools/books.har"
case $D in *://*) har=har://${D/:\/\//-}/in/books.har ;; *) har=har:///user/$(id -un)/$D/in/books.har ;; esac
hadoop fs -ls -R "$har" | sed "s|$har||"
hadoop fs -cat "$har/books/one" "$har/books/zero" "$har/books/a b+c%/二"
