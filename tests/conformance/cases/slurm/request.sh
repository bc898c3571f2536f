# The job's name, partition, priority, cores, memory and limits reach Slurm, which hears how it ended.
word_count
count -D mapreduce.job.queuename=other -D mapreduce.job.priority=LOW -D mapreduce.map.cpu.vcores=2 \
  -D mapreduce.reduce.memory.mb=3000 -D mapred.job.map.capacity=1 -D mapred.job.reduce.capacity=1
eventually test -s started/000000_0
squeue --noheader --name="$NAME" --format='%P nice=%y cpus=%C memory=%m'
finish
squeue --noheader --name="$NAME" --states=all --format=%T
stream -D "mapreduce.job.name=$NAME-2" -D mapreduce.map.maxattempts=1 -input "$D/in" -output "$D/2" -mapper false
eventually test "$(squeue --noheader --name="$NAME-2")" = ''
squeue --noheader --name="$NAME-2" --states=all --format=%T
