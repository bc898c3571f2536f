# Lengths that could never fill the output, and options that Hadoop would pass over, are refused by name.
p=mapreduce.randomwriter
example randomwriter -D $p.totalbytes=9 -D $p.minkey=2000 "$D"; said $p.maxkey $p.minkey
example randomwriter -D $p.totalbytes=9 -D $p.minkey=0 -D $p.maxkey=1 -D $p.maxvalue=0 "$D"; said $p.maxvalue
example pentomino -D mapreduce.pentomino.class=Mine "$D"; said mapreduce.pentomino.class
example sleep -m 1 -maps 2; said '-maps 2' recordSleepTime
example sleep -recordt 0; said '-recordt cannot'
hadoop fs -test -e "$D" || echo "nothing was created"
