# A job's own input format, output format and committer are called as by Hadoop, and a failure still leaves nothing.
# With the usual committer, a file that a task writes straight into the output folder is committed with the task.
cat >Own.java <<'END'
public class Own {
  public static class Number extends InputSplit implements Writable {
    int value;
    public long getLength() { return 0; }
    public String[] getLocations() { return new String[0]; }
    public void write(DataOutput out) throws IOException { out.writeInt(value); }
    public void readFields(DataInput in) throws IOException { value = in.readInt(); }
  }
  public static class Numbers extends InputFormat<IntWritable, NullWritable> {
    public List<InputSplit> getSplits(JobContext job) {
      return List.of(new Number(), new Number()).stream().map(split -> { split.value = 20; return (InputSplit) split; }).toList();
    }
    public RecordReader<IntWritable, NullWritable> createRecordReader(InputSplit split, TaskAttemptContext task) {
      return new RecordReader<>() {
        int next = ((Number) split).value - 2;
        public void initialize(InputSplit split, TaskAttemptContext task) {}
        public boolean nextKeyValue() { return next++ < ((Number) split).value; }
        public IntWritable getCurrentKey() { return new IntWritable(next); }
        public NullWritable getCurrentValue() { return NullWritable.get(); }
        public float getProgress() { return 0; }
        public void close() {}
      };
    }
  }
  public static class Announced extends TextOutputFormat<Object, Object> {
    public OutputCommitter getOutputCommitter(TaskAttemptContext task) throws IOException {
      return new FileOutputCommitter(getOutputPath(task), task) {
        public void setupJob(JobContext job) throws IOException { System.out.println("set up"); super.setupJob(job); }
        public void commitJob(JobContext job) throws IOException { super.commitJob(job); System.out.println("committed"); }
        public void abortJob(JobContext job, JobStatus.State state) throws IOException { System.out.println("aborted " + state); }
      };
    }
  }
  public static class Last extends Reducer<Object, Object, Object, Object> {
    protected void cleanup(Context task) throws IOException {
      if (task.getJobName().equals("fails")) throw new IOException("on purpose");
      while (task.getJobName().equals("killed")) task.progress();
      Path note = new Path(task.getConfiguration().get("folder"), "note");
      note.getFileSystem(task.getConfiguration()).create(note).close();
    }
  }
  public static void main(String[] args) throws Exception {
    for (String name : List.of("usual", "own", "fails", "killed")) {
      Job job = Job.getInstance(new Configuration(), name);
      job.getConfiguration().set("folder", args[0] + "/" + name);
      job.setInputFormatClass(Numbers.class);
      if (!name.equals("usual")) job.setOutputFormatClass(Announced.class);
      job.setReducerClass(Last.class);
      job.setMaxReduceAttempts(1);
      job.setOutputKeyClass(IntWritable.class);
      job.setOutputValueClass(NullWritable.class);
      FileOutputFormat.setOutputPath(job, new Path(args[0], name));
      job.submit();
      if (name.equals("killed")) job.killJob();
      System.out.println(name + " " + job.waitForCompletion(true) + " " + job.getJobState());
    }
  }
}
END
compile
logged hadoop jar job.jar Own "$D/out"
show
