# Nodes that see neither Hadoop's jars nor Howdah's data folder run a Java job. It needs javac.
seq 100 >numbers && put numbers
cp "$DATA/Meet.java" . && compile
touch started/other
logged hadoop jar job.jar Meet "${LOCAL[@]}" "$D/in" "$D/local"
logged privately 'mkdir private/jars && cp "$HOWDAH_HADOOP_JARS"/{hadoop-client-{api,runtime},slf4j,commons-logging,reload4j}*.jar job.jar private/jars
  mv private/jars/job.jar private
  export HOWDAH_HADOOP_JARS=$PWD/private/jars HOWDAH_HOME=$PWD/private/home
  hadoop jar private/job.jar Meet -D "howdah.staging.dir=$D/staging" "$D/in" "$D/out"'
echo "on $(nodes | wc -l) node"
same_as_local
