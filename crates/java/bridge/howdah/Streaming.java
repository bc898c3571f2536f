package howdah;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileAlreadyExistsException;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.LazyOutputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The driver of a streaming job that names a Java class. Howdah has read its command line. */
public final class Streaming {
  private static final List<String> CLASS_SETTINGS =
      List.of(
          "mapred.input.format.class", "mapred.output.format.class", "mapred.partitioner.class");

  // Hadoop Streaming's exit codes.
  private static final int FAILED = 1;
  private static final int OUTPUT_EXISTS = 4;
  private static final int NOT_LAUNCHED = 5;

  private Streaming() {}

  /** Reads the job from standard input, as one message. */
  public static void main(String[] args) {
    int exitCode;
    try {
      JobConf conf = describe(new Channel(System.in, null).receive());
      org.apache.hadoop.mapred.RunningJob job = new JobClient(conf).submitJob(conf);
      job.waitForCompletion();
      exitCode = job.isSuccessful() ? 0 : FAILED;
    } catch (Exception thrown) {
      System.err.println("Error Launching job : " + new Diagnosis(thrown));
      exitCode = thrown instanceof FileAlreadyExistsException ? OUTPUT_EXISTS : NOT_LAUNCHED;
    }
    if (exitCode != 0) {
      System.err.println("Streaming Command Failed!");
    }
    System.exit(exitCode);
  }

  private static JobConf describe(List<List<String>> rows) throws IOException, URISyntaxException {
    JobConf conf = new JobConf();
    conf.setJobName("streamjob");
    boolean isLazy = false;
    for (List<String> row : rows) {
      switch (row.get(0)) {
        case "setting" -> conf.set(row.get(1), row.get(2));
        case "input" -> FileInputFormat.addInputPath(conf, new Path(row.get(1)));
        case "file" -> Job.addCacheFile(link(row), conf);
        case "archive" -> Job.addCacheArchive(link(row), conf);
        case "jar" -> {
          Path jar = new Path("file:" + row.get(1));
          Job.addFileToClassPath(jar, conf, jar.getFileSystem(conf));
        }
        case "command" -> setCommand(conf, row.get(1), row.subList(2, row.size()));
        case "lazy" -> isLazy = true;
        default -> throw new IOException("an unknown row from Howdah: " + row.get(0));
      }
    }
    // Streaming knows Hadoop's own classes by their short names too.
    for (String setting : CLASS_SETTINGS) {
      String name = conf.get(setting, "");
      for (String place : List.of("org.apache.hadoop.mapred.", "org.apache.hadoop.mapred.lib.")) {
        if (conf.getClassByNameOrNull(name) == null
            && conf.getClassByNameOrNull(place + name) != null) {
          conf.set(setting, place + name);
        }
      }
    }
    if (isLazy) {
      LazyOutputFormat.setOutputFormatClass(conf, conf.getOutputFormat().getClass());
    }
    return conf;
  }

  private static URI link(List<String> row) throws URISyntaxException {
    URI file = new Path(row.get(1)).toUri();
    return new URI(file.getScheme(), file.getAuthority(), file.getPath(), null, row.get(2));
  }

  private static void setCommand(JobConf conf, String role, List<String> words) {
    for (int index = 0; index < words.size(); index++) {
      conf.set(Piped.wordSetting(role, index), words.get(index));
    }
    switch (role) {
      case "mapper" -> conf.setMapRunnerClass(Piped.class);
      case "combiner" -> conf.setCombinerClass(Piped.class);
      default -> conf.setReducerClass(Piped.class);
    }
    if (role.equals("mapper")) {
      conf.setMapOutputKeyClass(Text.class);
      conf.setMapOutputValueClass(Text.class);
    }
    if (role.equals("reducer") || role.equals("mapper")) {
      // The types of a Java mapper are those of the job unless it has its own, so they stay.
      conf.setMapOutputKeyClass(conf.getMapOutputKeyClass());
      conf.setMapOutputValueClass(conf.getMapOutputValueClass());
      conf.setIfUnset(MRJobConfig.OUTPUT_KEY_CLASS, Text.class.getName());
      conf.setIfUnset(MRJobConfig.OUTPUT_VALUE_CLASS, Text.class.getName());
    }
  }
}
