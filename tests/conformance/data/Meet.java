/** Counts words. On a cluster no map ends before both nodes have run one. */
public class Meet extends Configured implements Tool {
  public static class Words extends Mapper<Object, Text, Text, IntWritable> {
    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      String node = System.getenv("HOWDAH_NODE");
      if (node != null) {
        File started = new File(System.getenv("CASE"), "started");
        boolean isShipped = System.getProperty("java.class.path").startsWith(System.getenv("HOWDAH_SHIPPED"));
        String note = node + (isShipped ? " shipped\n" : " shared\n");
        java.nio.file.Files.writeString(new File(started, node).toPath(), note);
        while (started.list().length < 2) {
          Thread.sleep(100);
        }
      }
    }

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line, new IntWritable(1));
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = Job.getInstance(getConf(), "meet");
    job.setJarByClass(Meet.class);
    job.setMapperClass(Words.class);
    job.setCombinerClass(org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer.class);
    job.setReducerClass(org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    job.setNumReduceTasks(2);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Meet(), args));
  }
}
