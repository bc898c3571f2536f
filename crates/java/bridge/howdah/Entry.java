package howdah;

import org.apache.hadoop.io.WritableComparable;

/** One serialised record, as offsets into a block. */
final class Entry {
  byte[] bytes;
  int key;
  int keyLength;
  int value;
  int valueLength;
  /** Its partition on the way out of a map, and its count on the way into a reducer. */
  int number;
  /** Its key as an object, where {@link Runs} compares objects. */
  WritableComparable<?> decoded;
}
