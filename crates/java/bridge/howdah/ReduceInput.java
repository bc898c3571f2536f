package howdah;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.util.Progress;

/** Takes the place of Hadoop's shuffle, and gives a reducer what Howdah's has for it. */
public final class ReduceInput
    implements ShuffleConsumerPlugin<Object, Object>, RawKeyValueIterator {
  private final Attempt attempt = Attempt.current();
  private final DataInputBuffer key = new DataInputBuffer();
  private final DataInputBuffer value = new DataInputBuffer();
  private final Progress progress = new Progress();
  private JobConf conf;
  private Runs runs;
  private Entries entries;
  private Entry entry;

  /** Called by Hadoop. */
  public ReduceInput() {}

  @Override
  public void init(Context<Object, Object> context) {
    conf = context.getJobConf();
  }

  @Override
  public RawKeyValueIterator run() throws IOException {
    entries = attempt.javaSorts ? mergeRuns() : attempt.input;
    return this;
  }

  /** Each record is a block of one map's run, and its key tells the maps apart. */
  private Entries mergeRuns() throws IOException {
    runs = new Runs(conf.getOutputKeyComparator());
    int lastMap = -1;
    for (Entry block = attempt.input.next(); block != null; block = attempt.input.next()) {
      int map = ByteBuffer.wrap(block.bytes).getInt(block.key);
      if (map != lastMap) {
        runs.beginRun();
        lastMap = map;
      }
      for (int left = block.number; left > 0; left--) {
        runs.append(block.bytes, block.value, block.valueLength);
      }
    }
    return runs.merge();
  }

  @Override
  public boolean next() throws IOException {
    if (entry == null || --entry.number == 0) {
      entry = entries.next();
      if (entry == null) {
        return false;
      }
    }
    key.reset(entry.bytes, entry.key, entry.keyLength);
    value.reset(entry.bytes, entry.value, entry.valueLength);
    return true;
  }

  @Override
  public DataInputBuffer getKey() {
    return key;
  }

  @Override
  public DataInputBuffer getValue() {
    return value;
  }

  @Override
  public Progress getProgress() {
    return progress;
  }

  @Override
  public void close() {
    try {
      if (runs != null) {
        runs.close();
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
