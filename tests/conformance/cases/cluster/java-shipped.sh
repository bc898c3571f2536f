# Nodes that find neither Hadoop's jars, the job's jar nor Howdah's data folder run a Java job. It needs javac.
printf 'b\na\nb\n' >lines && put lines
cp "$DATA/Meet.java" . && compile
touch started/other
# From a node's folder, the relative path leads nowhere.
logged privately 'cp job.jar private && cd "$HOWDAH_HADOOP_JARS"
  HOWDAH_HADOOP_JARS=. HOWDAH_HOME=$CASE/private/home hadoop jar "$CASE/private/job.jar" Meet \
    -D "howdah.staging.dir=$D/staging" "$D/in" "$D/out"'
hadoop fs -cat "$D/out/part*" | sort
cut -d ' ' -f 2 started/* | sort -u
