import java.io.IOException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Counts words. It uses Hadoop's API alone, so the same jar runs on Hadoop. */
public class WordCount extends Configured implements Tool {
  /** Emits each word of a line in lower case, with a count of one. */
  public static class WordMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
    private static final Pattern WORD = Pattern.compile("(?U)\\w+");
    private static final LongWritable ONE = new LongWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      Matcher words = WORD.matcher(line.toString().toLowerCase(Locale.ROOT));
      while (words.find()) {
        context.write(new Text(words.group()), ONE);
      }
    }
  }

  /** Adds up the counts of a word. A sum of sums is the same sum, so it is the combiner too. */
  public static class SumReducer extends Reducer<Text, LongWritable, Text, LongWritable> {
    @Override
    protected void reduce(Text word, Iterable<LongWritable> counts, Context context)
        throws IOException, InterruptedException {
      long total = 0;
      for (LongWritable count : counts) {
        total += count.get();
      }
      context.write(word, new LongWritable(total));
    }
  }

  @Override
  public int run(String[] paths) throws Exception {
    if (paths.length < 2) {
      System.err.println("Usage: WordCount INPUT... OUTPUT");
      return 2;
    }
    Job job = Job.getInstance(getConf(), "word count");
    job.setJarByClass(WordCount.class);
    job.setMapperClass(WordMapper.class);
    job.setCombinerClass(SumReducer.class);
    job.setReducerClass(SumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    for (int i = 0; i < paths.length - 1; i++) {
      FileInputFormat.addInputPath(job, new Path(paths[i]));
    }
    FileOutputFormat.setOutputPath(job, new Path(paths[paths.length - 1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new WordCount(), args));
  }
}
