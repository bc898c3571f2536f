# With a comparator that only Java knows, values still come in input order, and the combiner runs once for each
# map and partition, through several sorted batches. The partitioner reads the value.
cat >Order.java <<'END'
public class Order {
  public static class Backwards extends WritableComparator {
    Backwards() { super(IntWritable.class, true); }
    public int compare(WritableComparable a, WritableComparable b) { return b.compareTo(a); }
  }
  public static class Parity extends Partitioner<IntWritable, Text> {
    public int getPartition(IntWritable key, Text value, int count) { return Integer.parseInt(value.toString()) % 2; }
  }
  public static class Spread extends Mapper<Object, Text, IntWritable, Text> {
    protected void map(Object offset, Text line, Context out) throws IOException, InterruptedException {
      out.write(new IntWritable(Integer.parseInt(line.toString()) % 3), line);
    }
  }
  public static class Span extends Reducer<IntWritable, Text, IntWritable, Text> {
    protected void reduce(IntWritable key, Iterable<Text> values, Context out) throws IOException, InterruptedException {
      int first = 0, last = 0;
      for (Text value : values) {
        int number = Integer.parseInt(value.toString());
        if (first == 0) first = number; else if (number != last + 6) throw new IOException("out of order: " + number);
        last = number;
      }
      out.write(key, new Text(first + ".." + last + " ".repeat(300)));
    }
  }
  public static class Join extends Reducer<IntWritable, Text, IntWritable, Text> {
    protected void reduce(IntWritable key, Iterable<Text> values, Context out) throws IOException, InterruptedException {
      StringJoiner all = new StringJoiner(" ");
      for (Text value : values) all.add(value.toString().trim());
      out.write(key, new Text(all.toString()));
    }
  }
  public static void main(String[] args) throws Exception {
    for (boolean combines : List.of(true, false)) {
      Job job = Job.getInstance();
      job.setMapperClass(Spread.class);
      if (combines) job.setCombinerClass(Span.class);
      job.setReducerClass(combines ? Join.class : Span.class);
      job.setSortComparatorClass(Backwards.class);
      job.setPartitionerClass(Parity.class);
      job.setNumReduceTasks(2);
      job.setOutputKeyClass(IntWritable.class);
      FileInputFormat.addInputPaths(job, args[0] + "/z," + args[0] + "/a");
      FileOutputFormat.setOutputPath(job, new Path(args[1] + combines));
      System.out.println(job.waitForCompletion(true));
    }
  }
}
END
compile
seq 12 >z; seq 13 150000 >a; put z a
logged hadoop jar job.jar Order "$D/in" "$D/out"
show "$D/outtrue"
show "$D/outfalse" | tr -s ' '
counter 'Map output records' 'Reduce input groups' 'Reduce input records'
