package howdah;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;

/** Asks name nodes where blocks lie, which Howdah's own client for HDFS cannot. */
final class YarnBlocks {
  private YarnBlocks() {}

  /** Takes rows of a URL and an offset. Gives a heading, and then the hosts of each. */
  static List<List<String>> locate(Configuration conf, List<List<String>> bytes) {
    Map<String, NavigableMap<Long, List<String>>> files = new HashMap<>();
    List<List<String>> answer = new ArrayList<>(List.of(List.of("hosts")));
    for (List<String> row : bytes) {
      var blocks = files.computeIfAbsent(row.get(0), url -> blocks(conf, url));
      answer.add(blocks.floorEntry(Long.parseLong(row.get(1))).getValue());
    }
    return answer;
  }

  /** The hosts of a file's blocks, by their offsets. */
  private static NavigableMap<Long, List<String>> blocks(Configuration conf, String url) {
    NavigableMap<Long, List<String>> blocks = new TreeMap<>(Map.of(0L, List.of()));
    try {
      Path file = new Path(url);
      for (BlockLocation block :
          file.getFileSystem(conf).getFileBlockLocations(file, 0, Long.MAX_VALUE)) {
        blocks.put(block.getOffset(), List.of(block.getHosts()));
      }
    } catch (IOException | RuntimeException unknown) {
      // Its maps run anywhere, and will say so if the file cannot be read.
    }
    return blocks;
  }
}
