# A job fills the cluster and loses a container to one in another queue, which costs it no attempt.
word_count
count -D mapreduce.map.maxattempts=1
has_started() { (($(ls started | wc -l) >= $1)); }
eventually has_started 8
mkdir other && (cd other && stream -D mapreduce.job.queuename=urgent -input "$D/in/part1" -output "$D/urgent" -mapper cat)
# The container is replaced once there is room.
eventually has_started 9
finish
said pre-empted
same_as_local
counter Maps
nothing_is_left
