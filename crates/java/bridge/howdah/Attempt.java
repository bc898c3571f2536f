package howdah;

import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.AMFeedback;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MROutputFiles;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.mapreduce.security.token.JobTokenIdentifier;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitIndex;
import org.apache.hadoop.security.token.Token;

/** One attempt at a task: Hadoop's own MapTask or ReduceTask, on a class loader of its own. */
final class Attempt {
  private static final File SCRATCH = new File(System.getProperty("java.io.tmpdir"));
  private static Attempt current;

  final Channel channel;
  final TaskAttemptID id;
  /** Whether the keys are in an order that only Java code can tell. See {@link Runs}. */
  final boolean javaSorts;
  /** A map's place in input order. */
  final int position;
  /** What a reducer or a combiner reads. */
  Entries input;

  private final JobConf conf;
  private final URLClassLoader loader;
  private final byte[] split;
  /** Where the job's output folder really is for this attempt, if Howdah commits it. */
  private final String outputFolder;

  private volatile Counters counters;

  Attempt(Channel channel, JobConf defaults, List<List<String>> request) throws IOException {
    List<String> head = request.get(0);
    this.channel = channel;
    id = TaskAttemptID.forName(head.get(1));
    javaSorts = Boolean.parseBoolean(head.get(2));
    outputFolder = head.get(3);
    position = Integer.parseInt(head.get(4));
    split = Base64.getDecoder().decode(head.get(5));

    conf = new JobConf(defaults);
    request.subList(1, request.size()).forEach(setting -> conf.set(setting.get(0), setting.get(1)));
    loader = Shipping.unpack(conf);
    conf.setClassLoader(loader);
    Thread.currentThread().setContextClassLoader(loader);
    conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, MapOutput.class.getName());
    conf.set(MRConfig.SHUFFLE_CONSUMER_PLUGIN, ReduceInput.class.getName());
    conf.set(MRConfig.TASK_LOCAL_OUTPUT_CLASS, NoOutputFile.class.getName());
    conf.set(MRConfig.LOCAL_DIR, SCRATCH.getPath());
    loadCredentials();
    FileSystem.get(conf).setWorkingDirectory(conf.getWorkingDirectory());
    Disk.endDiversion();
    if (!outputFolder.isEmpty()) {
      Path output = FileOutputFormat.getOutputPath(conf);
      Disk.divert(Committer.diskOf(output, conf).locate(output), new File(outputFolder));
      // This version moves a task's files straight into that folder.
      conf.setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 2);
    }
    current = this;
  }

  /** For the plug-ins, which Hadoop makes by their names. */
  static Attempt current() {
    return current;
  }

  private void loadCredentials() throws IOException {
    conf.setCredentials(new org.apache.hadoop.security.Credentials());
    if (new File(Shipping.CREDENTIALS).exists()) {
      try (DataInputStream file = new DataInputStream(new FileInputStream(Shipping.CREDENTIALS))) {
        conf.getCredentials().readFields(file);
      }
    }
    // A pipes program proves with this that it is the task's own child.
    if (conf.get("mapreduce.pipes.executable") != null) {
      Token<JobTokenIdentifier> token = new Token<>();
      token.setPassword(java.util.UUID.randomUUID().toString().getBytes("US-ASCII"));
      TokenCache.setJobToken(token, conf.getCredentials());
    }
  }

  /** Runs the step "map", "combine" or "reduce", and returns its counters as rows. */
  List<List<String>> run(String step) throws Exception {
    int index = id.getTaskID().getId();
    input = step.equals("map") ? () -> null : channel.records();
    Task task =
        switch (step) {
          case "map" -> new MapTask("", id, index, saveSplit(), 1);
          case "reduce" -> new ReduceTask("", id, index, conf.getNumMapTasks(), 1);
          default -> new CombineTask(index);
        };
    task.setConf(conf);
    task.localizeConfiguration(conf);
    FileSystem.clearStatistics();
    Class<?>[] protocol = {TaskUmbilicalProtocol.class};
    Object umbilical = Proxy.newProxyInstance(Host.class.getClassLoader(), protocol, this::answer);
    try {
      task.run(conf, (TaskUmbilicalProtocol) umbilical);
    } finally {
      copyPipesLog();
    }
    input.drain();
    if (!outputFolder.isEmpty()) {
      FileUtil.fullyDelete(new File(outputFolder, FileOutputCommitter.PENDING_DIR_NAME));
    }
    return CounterRows.of(counters, !step.equals("combine"));
  }

  void close() throws IOException {
    loader.close();
  }

  private TaskSplitIndex saveSplit() throws IOException {
    File file = new File(SCRATCH, "split");
    Files.write(file.toPath(), split);
    return new TaskSplitIndex("file:" + file, 0);
  }

  /** Hadoop sends what a pipes program prints to two files. */
  private static void copyPipesLog() throws IOException {
    for (String name : List.of("stdout", "stderr")) {
      File log = new File(SCRATCH, name);
      if (log.exists()) {
        Files.copy(log.toPath(), System.err);
        Files.delete(log.toPath());
      }
    }
  }

  /** Plays the application master. No other attempt at this task runs, so it may always commit. */
  private Object answer(Object proxy, Method method, Object[] args) throws IOException {
    switch (method.getName()) {
      case "statusUpdate" -> {
        if (args[1] instanceof TaskStatus status) {
          counters = status.getCounters();
          String share = String.valueOf(status.getIsMap() ? status.getProgress() : 0);
          channel.send(List.of(List.of("progress", share, status.getStateString())));
        }
        AMFeedback feedback = new AMFeedback();
        feedback.setTaskFound(true);
        return feedback;
      }
      case "fatalError", "fsError" -> channel.send(List.of(List.of("failed", (String) args[1])));
      default -> {}
    }
    return method.getReturnType() == boolean.class ? true : null;
  }

  /** Hadoop asks for the size of a map's output file when the map ends, but Howdah has that. */
  static final class NoOutputFile extends MROutputFiles {
    @Override
    public Path getOutputFile() {
      return new Path("file:" + SCRATCH);
    }
  }

  /** Runs the combiner on a map's output, once Howdah has sorted that. */
  private final class CombineTask extends MapTask {
    CombineTask(int index) {
      super("", id, index, null, 1);
    }

    @Override
    public void run(JobConf job, TaskUmbilicalProtocol parent)
        throws IOException, InterruptedException {
      // The map has been committed already.
      committer = new NullOutputFormat<>().getOutputCommitter(null);
      TaskReporter reporter = new TaskReporter(getProgress(), parent);
      reporter.startCommunicationThread();
      Encoder encoder = new Encoder(job);
      Combiner.of(job, id, reporter)
          .run(
              input,
              (key, value) -> {
                encoder.add(key, value, 0);
                if (encoder.block.size >= MapOutput.SEND_BYTES) {
                  channel.send(encoder.block);
                }
              });
      channel.send(encoder.block);
      done(parent, reporter);
    }
  }
}
