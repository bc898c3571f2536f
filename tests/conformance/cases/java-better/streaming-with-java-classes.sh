# A streaming job may name a Java class for any of its parts, beside commands.
cat >Parts.java <<'END'
public class Parts {
  public static class ByKey extends org.apache.hadoop.mapred.lib.MultipleTextOutputFormat<Text, Text> {
    protected String generateFileNameForKeyValue(Text key, Text value, String leaf) { return key + "/" + leaf; }
  }
  public static class ByLength extends org.apache.hadoop.mapred.MapReduceBase implements org.apache.hadoop.mapred.Partitioner<Text, Text> {
    public int getPartition(Text key, Text value, int count) { return key.getLength() % count; }
  }
  public static class Lines extends org.apache.hadoop.mapred.TextInputFormat {}
  public static class Swap extends org.apache.hadoop.mapred.lib.InverseMapper<LongWritable, Text> {}
}
END
compile
printf '%s\n' ant wasp ant >bugs && put bugs
cat >tag <<'END'
#!/bin/sh
echo reporter:counter:Bugs,maps,1 >&2
sed "s|$|\t$MARK ${mapreduce_map_input_file##*/}|"
END
stream -libjars job.jar -files tag -input "$D/in" -output "$D/out" -mapper tag -combiner uniq -reducer cat -cmdenv MARK=in \
  -numReduceTasks 2 -partitioner 'Parts$ByLength' -outputformat 'Parts$ByKey'
show
counter maps
HADOOP_CLASSPATH=job.jar stream -D mapreduce.map.output.key.class=org.apache.hadoop.io.Text \
  -D mapreduce.map.output.value.class=org.apache.hadoop.io.LongWritable \
  -input "$D/in" -output "$D/swapped" -inputformat 'Parts$Lines' -mapper 'Parts$Swap' -reducer 'tr a-z A-Z'
show "$D/swapped"
stream -libjars job.jar -D mapreduce.map.maxattempts=1 -input "$D/in" -output "$D/none" -inputformat 'Parts$Lines' -mapper false 2>/dev/null
said '`false` failed with exit code 1'
hadoop jar "$STREAMING_JAR" -libjars job.jar -input "$D/in" -output "$D/out" -inputformat 'Parts$Lines' 2>/dev/null
echo "exit code $?"
