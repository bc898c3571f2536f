# namenode -format always succeeds, and empties the store only on a typed Y or with -force.
logged hadoop namenode -format
said 'successfully formatted'
echo kept | hadoop fs -put - hdfs:///data/file
logged hdfs namenode -format
echo N | logged hdfs namenode -format
echo Y | logged hdfs namenode -format -nonInteractive
hadoop fs -cat hdfs:///data/file
echo Y | logged hdfs namenode -format
hadoop fs -test -e hdfs:///data || echo erased
hadoop fs -test -d "hdfs:///user/$(id -un)" && echo "home is ready"
