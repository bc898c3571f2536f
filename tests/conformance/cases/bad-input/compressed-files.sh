# A zero-byte .gz is an empty file. A damaged one fails the job by name, and leaves no output.
: >empty.gz
echo row | gzip >good.gz
seq 1 20000 | gzip | head -c 20000 >cut.gz
echo 'not gzip at all' >plain.gz
put ./*.gz
stream -input "$D/in/{empty,good}.gz" -output "$D/out" -mapper cat
show
for name in cut plain; do
  stream -input "$D/in/$name.gz" -output "$D/$name" -mapper cat
  said "$name.gz"
  hadoop fs -test -e "$D/$name" || echo "no output folder"
done
