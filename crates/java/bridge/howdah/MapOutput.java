package howdah;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Takes the place of Hadoop's sort buffer, and hands a map's output to Howdah's shuffle. */
public final class MapOutput implements MapOutputCollector<Object, Object> {
  /** Fits in the socket, so that the map goes on while Howdah reads. */
  static final int SEND_BYTES = 96 << 10;

  /** Java sorts this much at a time: objects for more would only burden the garbage collector. */
  private static final int SORT_BYTES = 8 << 20;

  private static final int SORT_RECORDS = 1 << 16;

  private final Attempt attempt = Attempt.current();
  private Context context;
  private Encoder encoder;
  private int partitions;
  private long records;
  /** Null unless the sorting is Java's. */
  private Runs runs;

  private long bytes;

  /** Called by Hadoop. */
  public MapOutput() {}

  @Override
  public void init(Context context) throws IOException {
    this.context = context;
    JobConf conf = context.getJobConf();
    encoder = new Encoder(conf);
    partitions = conf.getNumReduceTasks();
    runs = attempt.javaSorts ? new Runs(conf.getOutputKeyComparator()) : null;
  }

  @Override
  public synchronized void collect(Object key, Object value, int partition) throws IOException {
    if (partition < 0 || partition >= partitions) {
      throw new Diagnosis.Mistake("Illegal partition for " + key + " (" + partition + ")");
    }
    encoder.add(key, value, partition);
    records++;
    if (runs == null) {
      if (encoder.block.size >= SEND_BYTES) {
        attempt.channel.send(encoder.block);
      }
    } else if (encoder.block.size >= SORT_BYTES || records % SORT_RECORDS == 0) {
      sortBatch();
    }
  }

  private void sortBatch() throws IOException {
    context.getReporter().progress();
    bytes += encoder.block.size;
    runs.sort(encoder.block);
  }

  @Override
  public synchronized void flush() throws IOException, InterruptedException {
    if (runs == null) {
      attempt.channel.send(encoder.block);
      return;
    }
    sortBatch();
    context.getReporter().incrCounter(TaskCounter.MAP_OUTPUT_RECORDS, records);
    // Each record has about three bytes of lengths and partition, which are not the user's.
    context.getReporter().incrCounter(TaskCounter.MAP_OUTPUT_BYTES, bytes - 3 * records);
    Combiner combiner = Combiner.of(context.getJobConf(), attempt.id, context.getReporter());
    Runs.Merge merge = runs.merge();
    for (int next = merge.nextPartition(); next >= 0; next = merge.nextPartition()) {
      int partition = next;
      if (combiner != null) {
        combiner.run(
            merge,
            (key, value) -> {
              encoder.add(key, value, 0);
              sendRunBlock(partition, Runs.BLOCK_BYTES);
            });
      }
      for (Entry entry = merge.next(); entry != null; entry = merge.next()) {
        encoder.block.record(entry, 0);
        sendRunBlock(partition, Runs.BLOCK_BYTES);
      }
      sendRunBlock(partition, 1);
    }
  }

  /** Sends the block, if it has so many bytes, as one record whose key is this map's position. */
  private void sendRunBlock(int partition, int least) throws IOException {
    if (encoder.block.size >= least) {
      Block wrapper = new Block();
      wrapper.field(ByteBuffer.allocate(4).putInt(attempt.position).array(), 0, 4);
      wrapper.field(encoder.block.bytes, 0, encoder.block.size);
      wrapper.number(partition);
      attempt.channel.send(wrapper);
      encoder.block.size = 0;
    }
  }

  @Override
  public void close() throws IOException {
    if (runs != null) {
      runs.close();
    }
  }
}
