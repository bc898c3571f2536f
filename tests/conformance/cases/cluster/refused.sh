# What the scheduler can never grant fails with the reason, and leaves nothing.
word_count
refused() { count -D "$1" && finish && said "${@:2}" && no_output; }
refused mapreduce.job.queuename=nowhere nowhere
refused mapreduce.map.memory.mb=900000 memory
refused mapreduce.reduce.cpu.vcores=900 cores
refused mapreduce.job.priority=soon mapreduce.job.priority
refused mapreduce.framework.name=mesos 'local, yarn or slurm'
nothing_is_left
