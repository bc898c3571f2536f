# Inside an allocation Howdah uses that, from its script or from one of its steps.
word_count
touch go
inside() { logged salloc --job-name="$NAME" --nodes=2 --ntasks=2 "$@"; }
inside hadoop jar "$STREAMING_JAR" -D "mapreduce.job.name=$NAME" "${job[@]}" -output "$D/out"
same_as_local
inside srun --nodes=1 --ntasks=1 hadoop jar "$STREAMING_JAR" -D "mapreduce.job.name=$NAME" "${job[@]}" -output "$D/2"
same_as_local "$D/2"
echo "$(squeue --noheader --name="$NAME" --states=all | wc -l) allocations"
inside hadoop jar "$STREAMING_JAR" -D mapreduce.map.cpu.vcores=3 "${job[@]}" -output "$D/3"
said 'has 3 cores'
