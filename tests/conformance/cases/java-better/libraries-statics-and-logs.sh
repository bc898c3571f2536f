# Tasks find classes in lib/, -libjars and HADOOP_CLASSPATH, start with fresh statics in a used JVM, and keep their logs.
for name in Nested Given Listed; do echo "public class $name {}" >$name.java; done
cat >Seen.java <<'END'
public class Seen extends Configured implements Tool {
  static int tasks;
  public static class Tell extends Mapper<Object, Text, Text, Text> {
    protected void map(Object offset, Text line, Context out) throws IOException, InterruptedException {
      org.slf4j.LoggerFactory.getLogger(Seen.class).info("saw " + line);
      boolean fresh = new File("stored").isFile() && new File("b").isFile()
          && new File("left-behind").createNewFile() && System.setProperty("left", "behind") == null;
      out.write(line, new Text(++tasks + " " + fresh + " " + List.of(Nested.class, Given.class, Listed.class)));
    }
  }
  public static class Same extends Reducer<Text, Text, Text, Text> {
    protected void reduce(Text key, Iterable<Text> values, Context out) throws IOException, InterruptedException {
      for (Text value : values) out.write(key, new Text(value + " " + tasks));
    }
  }
  public int run(String[] args) throws Exception {
    Job job = Job.getInstance(getConf());
    job.setMapperClass(Tell.class);
    job.setCombinerClass(Same.class);
    job.setReducerClass(Same.class);
    job.setOutputKeyClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    job.waitForCompletion(false);
    System.out.println(job.getJobID());
    return 0;
  }
  public static void main(String[] args) throws Exception { ToolRunner.run(new Seen(), args); }
}
END
compile
mkdir classes/lib
for pair in Nested:classes/lib/nested Given:given Listed:listed; do
  jar cf "${pair#*:}.jar" -C classes "${pair%:*}.class" && rm "classes/${pair%:*}.class"
done
jar cf job.jar -C classes .
echo ant >a; echo bee >b; echo cow >c; put a b c
hadoop fs -put a /side
id=$(HADOOP_CLASSPATH=listed.jar yarn jar job.jar Seen -libjars given.jar -files 'hdfs:///side#stored,b' -D howdah.slots=1 "$D/in" "$D/out" 2>job.log)
show
said 'saw ant'
howdah logs "$id" | grep -o 'Seen: saw.*'
