# YARN itself would keep a job waiting for a node that is large enough.
echo one >line && put line
try() { stream -D "$1" -input "$D/in" -output "$D/out" -mapper cat && grep -o 'YARN: .*' job.log | sort -u; }
try mapreduce.map.memory.mb=6000
try mapreduce.job.queuename=nowhere
no_output
