package howdah;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.util.LineReader;

/** A streaming command that reads and writes text, in a job that also has a Java class. */
public final class Piped
    implements MapRunnable<Object, Object, Text, Text>, Reducer<Object, Object, Text, Text> {
  private static final Pattern COUNTER =
      Pattern.compile("counter:([^,]*),([^,]*), *(-?\\d{1,18}) *");

  /** What a command is told about its task, beyond what Howdah has listed about the job. */
  private static final List<String> TASK_SETTINGS =
      List.of(
          ("mapreduce.job.id mapred.job.id mapreduce.job.maps mapred.map.tasks mapreduce.task.id"
                  + " mapred.tip.id mapreduce.task.attempt.id mapred.task.id mapreduce.task.ismap"
                  + " mapred.task.is.map mapreduce.task.partition mapred.task.partition"
                  + " mapreduce.map.input.file map.input.file mapreduce.map.input.start"
                  + " map.input.start mapreduce.map.input.length map.input.length")
              .split(" "));

  private final List<FutureTask<Void>> readers = new ArrayList<>();
  private final List<String> words = new ArrayList<>();
  private JobConf conf;
  private Process process;
  private OutputStream stdin;
  private byte[] inputSeparator;
  private boolean hasStoppedReading;
  private volatile String lastComplaint = "";

  /** Called by Hadoop. */
  public Piped() {}

  /** The setting that holds one word of the mapper, the combiner or the reducer. */
  static String wordSetting(String role, int index) {
    return "howdah.java." + role + "." + index;
  }

  @Override
  public void configure(JobConf job) {
    conf = job;
  }

  @Override
  public void run(
      RecordReader<Object, Object> input, OutputCollector<Text, Text> output, Reporter reporter)
      throws IOException {
    start("mapper", "map", "map", output, reporter);
    boolean isPlain = conf.getInputFormat().getClass() == TextInputFormat.class;
    boolean hidesKeys = conf.getBoolean("stream.map.input.ignoreKey", isPlain);
    Object key = input.createKey();
    Object value = input.createValue();
    while (!hasStoppedReading && input.next(key, value)) {
      write(hidesKeys ? null : key, value);
    }
    close();
  }

  @Override
  public void reduce(
      Object key, Iterator<Object> values, OutputCollector<Text, Text> output, Reporter reporter)
      throws IOException {
    if (process == null && conf.getBoolean("mapreduce.task.ismap", false)) {
      // A combiner's records stand in for the mapper's, so they are cut alike if they can be.
      boolean isAlike = Arrays.equals(separator("map.output"), separator("reduce.output"));
      start("combiner", "reduce", isAlike ? "map" : "reduce", output, reporter);
    } else if (process == null) {
      start("reducer", "reduce", "reduce", output, reporter);
    }
    while (values.hasNext()) {
      write(key, values.next());
    }
  }

  @Override
  public void close() throws IOException {
    if (stdin == null) {
      return;
    }
    try {
      stdin.close();
    } catch (IOException unread) {
      hasStoppedReading = true;
    }
    stdin = null;
    try {
      for (FutureTask<Void> reader : readers) {
        reader.get();
      }
      if (process.waitFor() != 0 && conf.getBoolean("stream.non.zero.exit.is.failure", true)) {
        String problem = "`%s` failed with exit code %d\n%s";
        throw new IOException(
            problem.formatted(String.join(" ", words), process.exitValue(), lastComplaint));
      }
    } catch (ExecutionException | InterruptedException failed) {
      throw new IOException(failed);
    }
  }

  private void start(
      String role, String reads, String writes, OutputCollector<Text, Text> to, Reporter reporter)
      throws IOException {
    while (conf.getRaw(wordSetting(role, words.size())) != null) {
      words.add(conf.getRaw(wordSetting(role, words.size())));
    }
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(words));
    if (new File(words.get(0)).isFile()) {
      builder.command().set(0, new File(words.get(0)).getAbsolutePath());
    }
    describeTask(builder.environment());
    process = builder.start();
    stdin = new BufferedOutputStream(process.getOutputStream(), 64 << 10);
    inputSeparator = separator(reads + ".input");
    byte[] separator = separator(writes + ".output");
    int fields = conf.getInt("stream.num." + writes + ".output.key.fields", 1);
    inBackground(() -> collect(separator, fields, to, reporter));
    inBackground(() -> listen(reporter));
  }

  private void describeTask(Map<String, String> variables) throws IOException {
    for (String name : TASK_SETTINGS) {
      if (conf.get(name) != null) {
        variables.put(name.replace('.', '_'), conf.get(name));
      }
    }
    Path folder = FileOutputFormat.getWorkOutputPath(conf);
    if (folder != null) {
      folder.getFileSystem(conf).mkdirs(folder);
      // Another process knows nothing of this JVM's diversion.
      Disk disk = Committer.diskOf(folder, conf);
      String url = disk == null ? folder.toString() : "file:" + disk.pathToFile(folder);
      variables.put("mapreduce_task_output_dir", url);
      variables.put("mapred_work_output_dir", url);
    }
    conf.getPropsWithPrefix("howdah.java.variable.").forEach(variables::putIfAbsent);
    variables.putAll(conf.getPropsWithPrefix("howdah.java.cmdenv."));
  }

  private byte[] separator(String side) {
    String text = conf.get("stream." + side + ".field.separator", "");
    return (text.isEmpty() ? "\t" : text).getBytes(StandardCharsets.UTF_8);
  }

  private void inBackground(Callable<Void> work) {
    FutureTask<Void> task =
        new FutureTask<>(work) {
          @Override
          protected void setException(Throwable thrown) {
            super.setException(thrown);
            process.toHandle().destroyForcibly();
          }
        };
    readers.add(task);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
  }

  private void write(Object key, Object value) {
    try {
      if (key != null && !hasStoppedReading) {
        write(key);
        stdin.write(inputSeparator);
      }
      if (!hasStoppedReading) {
        write(value);
        stdin.write('\n');
      }
    } catch (IOException closed) {
      hasStoppedReading = true;
    }
  }

  private void write(Object field) throws IOException {
    if (field instanceof Text text) {
      stdin.write(text.getBytes(), 0, text.getLength());
    } else {
      stdin.write(field.toString().getBytes(StandardCharsets.UTF_8));
    }
  }

  private Void collect(
      byte[] separator, int keyFields, OutputCollector<Text, Text> output, Reporter reporter)
      throws IOException {
    LineReader lines = new LineReader(process.getInputStream());
    Text line = new Text();
    Text key = new Text();
    Text value = new Text();
    while (lines.readLine(line) > 0) {
      int cut = find(line, separator, keyFields);
      int rest = Math.min(cut + separator.length, line.getLength());
      key.set(line.getBytes(), 0, cut);
      value.set(line.getBytes(), rest, line.getLength() - rest);
      output.collect(key, value);
      reporter.progress();
    }
    return null;
  }

  /** Where the {@code nth} separator is, or else the end of the line. */
  private static int find(Text line, byte[] separator, int nth) {
    int size = separator.length;
    for (int at = 0; at + size <= line.getLength(); at++) {
      if (Arrays.equals(line.getBytes(), at, at + size, separator, 0, size)) {
        if (--nth == 0) {
          return at;
        }
        at += size - 1;
      }
    }
    return line.getLength();
  }

  private Void listen(Reporter reporter) throws IOException {
    String prefix = conf.get("stream.stderr.reporter.prefix", "reporter:");
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(process.getErrorStream(), StandardCharsets.UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String report = line.startsWith(prefix) ? line.substring(prefix.length()) : "";
      Matcher counter = COUNTER.matcher(report);
      if (counter.matches()) {
        reporter.incrCounter(counter.group(1), counter.group(2), Long.parseLong(counter.group(3)));
      } else if (report.startsWith("status:")) {
        reporter.setStatus(report.substring("status:".length()).trim());
      } else {
        System.err.println(line);
        lastComplaint = line;
      }
      reporter.progress();
    }
    return null;
  }
}
