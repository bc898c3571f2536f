# Each mistake gives its cause first, then the user's own frames and none of Hadoop's, and leaves no output.
cat >Faults.java <<'END'
public class Faults {
  public class Inner extends Mapper<Object, Text, Text, Text> {}
  public static class Point implements Writable {
    Point(int x) {}
    public void write(DataOutput out) {}
    public void readFields(DataInput in) {}
  }
  public static class Emit extends Mapper<Object, Text, Object, Object> {
    protected void map(Object offset, Text line, Context out) throws IOException, InterruptedException {
      switch (out.getConfiguration().get("fault")) {
        case "mismatch" -> out.write(new IntWritable(1), line);
        case "constructor" -> out.write(line, new Point(1));
        case "missing" -> new Gone();
        case "exit" -> System.exit(7);
        default -> Integer.parseInt(line.toString());
      }
    }
  }
  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.getConfiguration().set("fault", args[0]);
    job.setMaxMapAttempts(1);
    job.setMapperClass(args[0].equals("inner") ? Inner.class : Emit.class);
    job.setOutputKeyClass(Text.class);
    if (args[0].equals("constructor")) job.setOutputValueClass(Point.class);
    FileInputFormat.addInputPath(job, new Path(args[1]));
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
class Gone {}
class Future { public static void main(String[] args) {} }
END
compile
rm classes/Gone.class
printf '\0\143' | dd of=classes/Future.class bs=1 seek=6 conv=notrunc 2>/dev/null
jar cf job.jar -C classes .
echo seven >words && put words

for fault in mismatch inner constructor missing throw exit; do
  logged hadoop jar job.jar Faults $fault "$D/in" "$D/out" 2>/dev/null
  sed -n '/^Error: /,$p' job.log | grep -v -e '^  input:' -e ' INFO '
done
logged hadoop jar job.jar Faults throw "$D/absent" "$D/out" 2>/dev/null
said 'Input path does not exist' 'hadoop fs -put' 'at Faults.main' 'at org.apache'
hadoop fs -ls -C "$D" | sed 's|.*/||'

hadoop jar job.jar 2>&1
hadoop jar job.jar in out 2>&1 | sed "s|$PWD/||"
logged hadoop jar job.jar Future 2>/dev/null
said 'compiled for Java 55' '--release'
