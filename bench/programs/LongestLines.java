import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** A secondary sort: for each word, the length of the longest line that starts with it. */
public class LongestLines {
  public static class Key implements WritableComparable<Key> {
    final Text word = new Text();
    int length;

    @Override
    public void write(DataOutput out) throws IOException {
      word.write(out);
      out.writeInt(length);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      word.readFields(in);
      length = in.readInt();
    }

    @Override
    public int compareTo(Key other) {
      int order = word.compareTo(other.word);
      return order != 0 ? order : Integer.compare(other.length, length);
    }
  }

  public static class ByWord extends WritableComparator {
    public ByWord() {
      super(Key.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Key) a).word.compareTo(((Key) b).word);
    }
  }

  public static class Measure extends Mapper<Object, Text, Key, NullWritable> {
    private final Key key = new Key();

    @Override
    protected void map(Object offset, Text line, Context out)
        throws IOException, InterruptedException {
      key.word.set(line.toString().split(" ", 2)[0]);
      key.length = line.getLength();
      out.write(key, NullWritable.get());
    }
  }

  public static class First extends Reducer<Key, NullWritable, Text, Integer> {
    @Override
    protected void reduce(Key key, Iterable<NullWritable> lines, Context out)
        throws IOException, InterruptedException {
      out.write(key.word, key.length);
    }
  }

  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    Job job = Job.getInstance(options.getConfiguration());
    job.setJarByClass(LongestLines.class);
    job.setMapperClass(Measure.class);
    job.setReducerClass(First.class);
    job.setGroupingComparatorClass(ByWord.class);
    job.setMapOutputKeyClass(Key.class);
    job.setMapOutputValueClass(NullWritable.class);
    FileInputFormat.addInputPath(job, new Path(options.getRemainingArgs()[0]));
    FileOutputFormat.setOutputPath(job, new Path(options.getRemainingArgs()[1]));
    System.exit(job.waitForCompletion(false) ? 0 : 1);
  }
}
