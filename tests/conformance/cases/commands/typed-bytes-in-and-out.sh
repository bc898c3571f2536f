# dumptb and loadtb carry records through a pipe, and a stream that is cut short leaves no file.
printf 'one\ntwo\n' >in.txt
put in.txt
hadoop streaming dumptb "$D/in" >records
logged hadoop streaming loadtb "$D/all.seq" <records
hadoop fs -text "$D/all.seq"
hadoop streaming dumptb "$D/all.seq" | cmp - records && echo "the same bytes"
head -c 20 records | logged hadoop streaming loadtb "$D/cut.seq"
hadoop fs -test -e "$D/cut.seq" || echo "no file"
