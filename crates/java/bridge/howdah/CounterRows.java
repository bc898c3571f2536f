package howdah;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.FileSystemCounter;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;

/**
 * Counters as rows of a message. Howdah knows Hadoop's own counters by the names that they are
 * shown under, and a user's by the names that the code gave them.
 */
final class CounterRows {
  private static final List<Class<? extends Enum<?>>> HADOOPS =
      List.of(
          TaskCounter.class,
          JobCounter.class,
          FileInputFormatCounter.class,
          FileOutputFormatCounter.class,
          FileSystemCounter.class);

  private CounterRows() {}

  /** Hadoop's own are left out where they are zero, so that Howdah's count of them stands. */
  static List<List<String>> of(org.apache.hadoop.mapred.Counters counters, boolean withHadoops) {
    List<List<String>> rows = new ArrayList<>();
    for (org.apache.hadoop.mapred.Counters.Group group : counters) {
      boolean isUsers = HADOOPS.stream().noneMatch(type -> type.getName().equals(group.getName()));
      for (Counter counter : group) {
        String value = Long.toString(counter.getValue());
        if (isUsers) {
          rows.add(List.of("counter", group.getName(), counter.getName(), value));
        } else if (withHadoops && counter.getValue() != 0) {
          rows.add(List.of("counter", group.getDisplayName(), counter.getDisplayName(), value));
        }
      }
    }
    return rows;
  }

  static Counters parse(List<List<String>> rows) {
    Map<List<String>, List<String>> names = namesOfHadoops();
    Counters counters = new Counters();
    for (List<String> row : rows) {
      List<String> name = names.getOrDefault(row.subList(1, 3), row.subList(1, 3));
      counters.findCounter(name.get(0), name.get(1)).setValue(Long.parseLong(row.get(3)));
    }
    return counters;
  }

  /** From the group and name that are shown, to those that code asks for. */
  private static Map<List<String>, List<String>> namesOfHadoops() {
    Counters all = new Counters();
    for (Class<? extends Enum<?>> type : HADOOPS) {
      for (Enum<?> counter : type.getEnumConstants()) {
        if (counter instanceof FileSystemCounter kind) {
          List.of("file", "hdfs", "s3a").forEach(scheme -> all.findCounter(scheme, kind));
        } else {
          all.findCounter(counter);
        }
      }
    }
    Map<List<String>, List<String>> names = new HashMap<>();
    for (CounterGroup group : all) {
      for (Counter counter : group) {
        names.put(
            List.of(group.getDisplayName(), counter.getDisplayName()),
            List.of(group.getName(), counter.getName()));
      }
    }
    return names;
  }
}
