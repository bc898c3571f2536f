package howdah;

import java.io.IOException;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.JobConf;

/** Serialises what a mapper or a combiner emits into a block. */
final class Encoder {
  final Block block = new Block();

  private final Class<?> keyClass;
  private final Class<?> valueClass;
  private final Serializer<Object> keys;
  private final Serializer<Object> values;

  Encoder(JobConf conf) throws IOException {
    keyClass = conf.getMapOutputKeyClass();
    valueClass = conf.getMapOutputValueClass();
    keys = serializer(conf, keyClass);
    values = serializer(conf, valueClass);
    // Java's own serialisation starts with a header, which its reader here does not expect.
    block.size = 0;
  }

  @SuppressWarnings("unchecked")
  private Serializer<Object> serializer(JobConf conf, Class<?> type) throws IOException {
    Serializer<Object> found = new SerializationFactory(conf).getSerializer((Class<Object>) type);
    if (found == null) {
      throw new Diagnosis.Mistake(
          type.getName() + " cannot be a map's output, because it does not implement Writable");
    }
    found.open(block.data);
    return found;
  }

  void add(Object key, Object value, int partition) throws IOException {
    if (key.getClass() != keyClass) {
      throw mismatch("key", "Key", keyClass, key);
    }
    if (value.getClass() != valueClass) {
      throw mismatch("value", "Value", valueClass, value);
    }
    int start = block.beginField();
    keys.serialize(key);
    block.endField(start);
    start = block.beginField();
    values.serialize(value);
    block.endField(start);
    block.number(partition);
  }

  private static IOException mismatch(String field, String title, Class<?> expected, Object got) {
    return new Diagnosis.Mistake(
        String.format(
            "Type mismatch in %s from map: expected %s, received %s\n"
                + "If the mapper is the one you meant, call setMapOutput%sClass(%s.class)",
            field,
            expected.getName(),
            got.getClass().getName(),
            title,
            got.getClass().getSimpleName()));
  }
}
