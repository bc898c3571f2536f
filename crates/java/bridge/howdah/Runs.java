package howdah;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparator;

/**
 * Sorted runs in a temporary file, for an order of keys that only Java code can tell.
 *
 * <p>A map sorts its records here and sends each partition as one run of blocks, which Howdah's
 * shuffle carries unopened. A reducer merges the runs of all maps. Hadoop's own sorter and merger
 * will not do, because they reorder the values of a key, and by how much memory there is.
 */
final class Runs implements Closeable {
  /** A merge holds one block of each run. */
  static final int BLOCK_BYTES = 16 << 10;

  private final RawComparator<?> comparator;
  /** The same, if it would deserialise both keys for every comparison. Once for each will do. */
  private final WritableComparator ofObjects;

  private final RandomAccessFile file;
  private final List<Long> starts = new ArrayList<>();
  private final List<Entry> batch = new ArrayList<>();
  private final Slice slice = new Slice();

  Runs(RawComparator<?> comparator) throws IOException {
    this.comparator = comparator;
    ofObjects = comparesObjects(comparator) ? (WritableComparator) comparator : null;
    Path path = Files.createTempFile("runs", null);
    file = new RandomAccessFile(path.toFile(), "rw");
    Files.delete(path);
  }

  private static boolean comparesObjects(RawComparator<?> comparator) {
    Class<?>[] raw = {byte[].class, int.class, int.class, byte[].class, int.class, int.class};
    try {
      Class<?> author = comparator.getClass().getMethod("compare", raw).getDeclaringClass();
      return author == WritableComparator.class;
    } catch (NoSuchMethodException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Adds records as one run, in order of partition and key, and empties their block. */
  void sort(Block records) throws IOException {
    int count = 0;
    for (; records.position < records.size; count++) {
      if (count == batch.size()) {
        batch.add(new Entry());
      }
      records.take(batch.get(count));
      decode(batch.get(count));
    }
    List<Entry> sorted = new ArrayList<>(batch.subList(0, count));
    sorted.sort(this::compare);
    beginRun();
    Block block = new Block();
    for (int index = 0; index < count; index++) {
      block.record(sorted.get(index), sorted.get(index).number);
      if (block.size >= BLOCK_BYTES || index == count - 1) {
        append(block.bytes, 0, block.size);
        block.size = 0;
      }
    }
    records.clearFor(0);
  }

  void beginRun() throws IOException {
    starts.add(file.getFilePointer());
  }

  /** Adds a block of records, which are in order, to the latest run. */
  void append(byte[] bytes, int start, int length) throws IOException {
    file.writeInt(length);
    file.write(bytes, start, length);
  }

  /** Ends the adding of runs. Equal keys come in the order of their runs. */
  Merge merge() throws IOException {
    beginRun();
    Merge merge = new Merge();
    for (int index = 0; index < starts.size() - 1; index++) {
      merge.advance(new Cursor(index));
    }
    return merge;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void decode(Entry entry) throws IOException {
    if (ofObjects != null) {
      if (entry.decoded == null) {
        entry.decoded = ofObjects.newKey();
      }
      slice.show(entry.bytes, entry.key, entry.keyLength);
      entry.decoded.readFields(slice.data);
    }
  }

  private int compare(Entry a, Entry b) {
    if (a.number != b.number) {
      return a.number - b.number;
    }
    return ofObjects != null
        ? ofObjects.compare(a.decoded, b.decoded)
        : comparator.compare(a.bytes, a.key, a.keyLength, b.bytes, b.key, b.keyLength);
  }

  private final class Cursor implements Entries.Blocks, Comparable<Cursor> {
    private final int run;
    private final Entries entries = Entries.of(this);
    private long position;
    private Entry head;

    Cursor(int run) {
      this.run = run;
      position = starts.get(run);
    }

    @Override
    public void refill(Block block) throws IOException {
      file.seek(position);
      block.clearFor(position < starts.get(run + 1) ? file.readInt() : 0);
      file.readFully(block.bytes, 0, block.size);
      position = file.getFilePointer();
    }

    @Override
    public int compareTo(Cursor other) {
      int order = compare(head, other.head);
      return order != 0 ? order : run - other.run;
    }
  }

  /** The records of one partition after another, each with a count of one. */
  final class Merge implements Entries {
    private final PriorityQueue<Cursor> queue = new PriorityQueue<>();
    private Cursor taken;
    private int partition;

    /** Moves on to the next partition that has records, and returns it; -1 if there is none. */
    int nextPartition() {
      partition = queue.isEmpty() ? -1 : queue.peek().head.number;
      return partition;
    }

    @Override
    public Entry next() throws IOException {
      if (taken != null) {
        advance(taken);
      }
      taken = queue.isEmpty() || queue.peek().head.number != partition ? null : queue.poll();
      if (taken == null) {
        return null;
      }
      taken.head.number = 1;
      return taken.head;
    }

    private void advance(Cursor cursor) throws IOException {
      cursor.head = cursor.entries.next();
      if (cursor.head != null) {
        decode(cursor.head);
        queue.add(cursor);
      }
    }
  }
}
