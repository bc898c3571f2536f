package howdah;

import java.io.DataOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A buffer of fields and numbers in the format of channel.rs. Unlike Java's, it takes no locks. */
final class Block extends OutputStream {
  /** A number below this is one byte. Any other is this byte and four more. */
  private static final int LONG_FORM = 255;

  byte[] bytes = new byte[256];
  int size;
  /** How far it has been read. */
  int position;

  /** The view that serializers write to. */
  final DataOutputStream data =
      new DataOutputStream(this) {
        @Override
        public void write(int value) {
          Block.this.write(value);
        }

        @Override
        public void write(byte[] from, int start, int length) {
          Block.this.write(from, start, length);
        }
      };

  @Override
  public void write(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  @Override
  public void write(byte[] from, int start, int length) {
    reserve(length);
    System.arraycopy(from, start, bytes, size, length);
    size += length;
  }

  void number(int value) {
    if (value < LONG_FORM) {
      write(value);
    } else {
      write(ByteBuffer.allocate(5).put((byte) LONG_FORM).putInt(value).array(), 0, 5);
    }
  }

  void field(byte[] from, int start, int length) {
    number(length);
    write(from, start, length);
  }

  /** Starts a field whose length is not yet known. The result is for {@link #endField}. */
  int beginField() {
    write(0);
    return size;
  }

  void endField(int start) {
    int length = size - start;
    if (length < LONG_FORM) {
      bytes[start - 1] = (byte) length;
      return;
    }
    reserve(4);
    System.arraycopy(bytes, start, bytes, start + 4, length);
    ByteBuffer.wrap(bytes, start - 1, 5).put((byte) LONG_FORM).putInt(length);
    size += 4;
  }

  /** Appends the key and the value of an entry, with this number. */
  void record(Entry entry, int number) {
    field(entry.bytes, entry.key, entry.keyLength);
    field(entry.bytes, entry.value, entry.valueLength);
    number(number);
  }

  /** Makes it ready to be filled with this many bytes, and then read. */
  void clearFor(int length) {
    size = 0;
    position = 0;
    reserve(length);
    size = length;
  }

  int takeNumber() {
    int first = bytes[position++] & 0xff;
    return first < LONG_FORM ? first : ByteBuffer.wrap(bytes).getInt(skipOver(4));
  }

  /** Passes this many bytes, and returns where they start. */
  int skipOver(int length) {
    position += length;
    return position - length;
  }

  void take(Entry entry) {
    entry.bytes = bytes;
    entry.keyLength = takeNumber();
    entry.key = skipOver(entry.keyLength);
    entry.valueLength = takeNumber();
    entry.value = skipOver(entry.valueLength);
    entry.number = takeNumber();
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
    }
  }
}
