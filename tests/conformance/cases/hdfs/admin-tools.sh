# Apache's tools run on the cluster: a checkpoint holds a new file, and the nodes are in balance.
export HADOOP_CONF_DIR=$SERVICE_DIR/conf HADOOP_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
echo 12345 | hadoop fs -put - "$D/${D##*/}.txt"
logged hdfs secondarynamenode -checkpoint force
image=$(ls "$SERVICE_DIR"/dfs/namesecondary/current/fsimage_*[0-9] | grep -v md5 | tail -n 1)
hdfs oiv -p XML -i "$image" -o image.xml && grep -c "<name>${D##*/}.txt</name>" image.xml
hdfs balancer 2>job.log | grep -o 'The cluster is balanced'
diff <(apache -df "$D" | awk '{ print $2 }') <(hadoop fs -df "$D" | awk '{ print $2 }') && echo 'same capacity'
