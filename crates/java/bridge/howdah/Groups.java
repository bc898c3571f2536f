package howdah;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.JobConf;

/**
 * A combiner's input, which iterates over the values of the current key. A combiner sees every
 * record of the job, most of them repeats, so keys are compared once for each entry.
 */
final class Groups implements Iterator<Object> {
  Object key;
  Object value;
  long records;

  private final Entries entries;
  private final RawComparator<?> comparator;
  private final Deserializer<Object> keys;
  private final Deserializer<Object> values;
  private final Slice slice = new Slice();
  private final Block lastKey = new Block();
  /** In the newer API, the key object follows the values. */
  private final boolean keyFollows;

  /** The next record, and whether it belongs to the current group. */
  private Entry next;

  private boolean inGroup;

  Groups(JobConf conf, Entries entries, boolean keyFollows) throws IOException {
    this.entries = entries;
    this.keyFollows = keyFollows;
    comparator = conf.getCombinerKeyGroupingComparator();
    keys = deserializer(conf, conf.getMapOutputKeyClass());
    values = deserializer(conf, conf.getMapOutputValueClass());
    next = entries.next();
  }

  @SuppressWarnings("unchecked")
  private Deserializer<Object> deserializer(JobConf conf, Class<?> type) throws IOException {
    Deserializer<Object> found =
        new SerializationFactory(conf).getDeserializer((Class<Object>) type);
    found.open(slice.data);
    return found;
  }

  /** Moves to the next group, if there is one. */
  boolean nextKey() throws IOException {
    while (inGroup) {
      records += next.number;
      nextEntry();
    }
    inGroup = next != null;
    if (inGroup) {
      readKey();
    }
    return inGroup;
  }

  @Override
  public boolean hasNext() {
    return inGroup;
  }

  @Override
  public Object next() {
    if (!inGroup) {
      throw new NoSuchElementException("iterate past last value");
    }
    try {
      // Even a repeat is read afresh, since the combiner may have changed the objects.
      if (keyFollows && !holdsNextKey()) {
        readKey();
      }
      slice.show(next.bytes, next.value, next.valueLength);
      value = values.deserialize(value);
      records++;
      if (--next.number == 0) {
        nextEntry();
      }
      return value;
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** Comparing a Text, the usual key, costs much less than reading it. */
  private boolean holdsNextKey() {
    if (key.getClass() != Text.class) {
      return false;
    }
    Text text = (Text) key;
    int start = next.key + WritableUtils.decodeVIntSize(next.bytes[next.key]);
    return Arrays.equals(
        text.getBytes(), 0, text.getLength(), next.bytes, start, next.key + next.keyLength);
  }

  private void readKey() throws IOException {
    slice.show(next.bytes, next.key, next.keyLength);
    key = keys.deserialize(key);
  }

  private void nextEntry() throws IOException {
    lastKey.size = 0;
    lastKey.write(next.bytes, next.key, next.keyLength);
    next = entries.next();
    inGroup =
        next != null
            && comparator.compare(
                    lastKey.bytes, 0, lastKey.size, next.bytes, next.key, next.keyLength)
                == 0;
  }
}
