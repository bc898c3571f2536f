# A shipped archive that cannot be unpacked fails the job by name, and leaves no output.
seq 1 20000 >in.txt
tar -czf - in.txt | head -c 9000 >cut.tgz
echo 'not a zip' >fake.zip
put in.txt
for archive in cut.tgz fake.zip absent.zip; do
  stream -archives "$archive#kit" -input "$D/in" -output "$D/out" -mapper cat
  said "$archive"
  hadoop fs -test -e "$D/out" || echo "no output folder"
done
