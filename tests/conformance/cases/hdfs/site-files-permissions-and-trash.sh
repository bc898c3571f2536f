# Bare paths go to the configured cluster, which checks permissions and keeps a trash.
export HADOOP_CONF_DIR=$SERVICE_DIR/conf
dir=/${D#hdfs://*/} user=${D##*/}
hadoop fs -mkdir -p "$dir/private" "/user/$user" && hadoop fs -chmod 700 "$dir/private"
hadoop fs -chown "$user" "/user/$user"
export HADOOP_USER_NAME=$user
logged hadoop fs -ls "$dir/private" && said 'Permission denied' "user=$user" 127.0.0.1 | sed "s/$user/USER/"
stream -input "$dir/private" -output out -mapper cat && said 'Permission denied'
hadoop fs -test -w "$dir" || echo 'may not write'
echo kept | hadoop fs -put - file && hadoop fs -setrep 1 file >/dev/null && hadoop fs -stat %r file
howdah run --map cat "hdfs:///user/$user/file"
hadoop fs -D fs.trash.interval=60 -rm file && hadoop fs -cat ".Trash/Current/user/$user/file"
unset HADOOP_USER_NAME
hdfs dfsadmin -report | grep 'Live datanodes'
hdfs fsck "$dir" | grep Status:
