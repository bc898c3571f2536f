package howdah;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.security.Credentials;

/** A job as Hadoop's submitter leaves it in a folder, as the rows that describe.rs reads. */
final class Submission {
  /** How a split of one file shows itself, also from within the split of MultipleInputs. */
  private static final Pattern FILE_SPLIT = Pattern.compile("(.*):(\\d+)\\+\\d+", Pattern.DOTALL);

  private static final List<String> DEFAULTS =
      List.of("core-default.xml", "mapred-default.xml", "yarn-default.xml");

  final JobID id;
  final File folder;
  final JobConf conf = new JobConf(false);
  final Committer committer;
  final List<List<String>> rows = new ArrayList<>();

  private record Split(int input, String file, long start, List<String> row) {}

  Submission(JobID id, File folder, Credentials credentials) throws Exception {
    this.id = id;
    this.folder = folder;
    conf.addResource(new Path("file:" + folder, "job.xml"));
    conf.setCredentials(credentials);
    conf.unset(MRJobConfig.MAPREDUCE_JOB_DIR);
    rows.add(List.of("id", id.toString()));
    addSplits();
    rows.addAll(Shipping.pack(conf, credentials, folder));
    if (conf.getNumReduceTasks() > 0) {
      addShuffle();
    }
    committer = new Committer(conf, id);
    if (committer.isHowdahs) {
      rows.add(List.of("output", committer.output.toString()));
    }
  }

  /** The rows of all settings but Hadoop's defaults, which a task has already. */
  List<List<String>> settings() {
    List<List<String>> settings = new ArrayList<>();
    for (Map.Entry<String, String> setting : conf) {
      String name = setting.getKey();
      String[] sources = conf.getPropertySources(name);
      if (sources == null || !DEFAULTS.contains(sources[0])) {
        settings.add(List.of("setting", name, conf.get(name, "")));
      }
    }
    return settings;
  }

  private void addShuffle() throws Exception {
    Class<?> key = conf.getMapOutputKeyClass();
    Class<?> comparator;
    try {
      comparator = conf.getOutputKeyComparator().getClass();
    } catch (ClassCastException unordered) {
      throw new Diagnosis.Mistake(
          key.getName() + " cannot be a map's output key, because it is no WritableComparable");
    }
    Class<?> partitioner =
        conf.getUseNewMapper()
            ? new JobContextImpl(conf, id).getPartitionerClass()
            : conf.getPartitionerClass();
    rows.add(List.of("types", key.getName(), conf.getMapOutputValueClass().getName()));
    rows.add(List.of("comparator", comparator.getName()));
    rows.add(List.of("partitioner", partitioner.getName()));
    if (Combiner.classOf(conf) != null) {
      rows.add(List.of("combiner"));
    }
  }

  /** Hadoop has sorted the splits by size. Those of files are put back into input order. */
  private void addSplits() throws Exception {
    TaskSplitMetaInfo[] index =
        SplitMetaInfoReader.readSplitMetaInfo(
            id, FileSystem.getLocal(conf), conf, new Path("file:" + folder));
    byte[] all = Files.readAllBytes(new File(folder, "job.split").toPath());
    List<String> inputs = inputPrefixes();
    SerializationFactory factory = new SerializationFactory(conf);
    List<Split> splits = new ArrayList<>();
    for (int number = 0; number < index.length; number++) {
      int end = number + 1 < index.length ? (int) index[number + 1].getStartOffset() : all.length;
      byte[] bytes = Arrays.copyOfRange(all, (int) index[number].getStartOffset(), end);
      String text = String.valueOf(read(bytes, factory));
      String size = Long.toString(Math.max(0, index[number].getInputDataLength()));
      List<String> row = List.of("split", text, size, Base64.getEncoder().encodeToString(bytes));
      Matcher file = FILE_SPLIT.matcher(text);
      if (file.matches()) {
        String path = file.group(1) + "/";
        int input = (int) inputs.stream().takeWhile(prefix -> !path.startsWith(prefix)).count();
        splits.add(new Split(input, file.group(1), Long.parseLong(file.group(2)), row));
      } else {
        splits.add(new Split(0, "", 0, row));
      }
    }
    splits.sort(
        Comparator.comparingInt(Split::input)
            .thenComparing(Split::file)
            .thenComparingLong(Split::start));
    splits.forEach(split -> rows.add(split.row()));
  }

  /** What the files of each input start with: its path and a slash, up to any wildcard. */
  private List<String> inputPrefixes() throws IOException {
    List<Path> paths = new ArrayList<>(List.of(FileInputFormat.getInputPaths(conf)));
    for (String pair : conf.getStringCollection("mapreduce.input.multipleinputs.dir.formats")) {
      paths.add(new Path(pair.split(";")[0]));
    }
    List<String> prefixes = new ArrayList<>();
    for (Path path : paths) {
      prefixes.add((path.getFileSystem(conf).makeQualified(path) + "/").split("[*?\\[{]")[0]);
    }
    return prefixes;
  }

  private Object read(byte[] split, SerializationFactory factory) throws Exception {
    Slice slice = new Slice();
    slice.show(split, 0, split.length);
    Class<?> type = conf.getClassByName(Text.readString(slice.data));
    Deserializer<?> reader = factory.getDeserializer(type);
    reader.open(slice.data);
    return reader.deserialize(null);
  }
}
