package howdah;

import java.io.DataInputStream;
import java.io.InputStream;

/** A part of an array to deserialise from. Unlike Hadoop's DataInputBuffer, it takes no locks. */
final class Slice extends InputStream {
  final DataInputStream data = new DataInputStream(this);

  private byte[] bytes;
  private int position;
  private int end;

  void show(byte[] array, int start, int length) {
    bytes = array;
    position = start;
    end = start + length;
  }

  @Override
  public int read() {
    return position < end ? bytes[position++] & 0xff : -1;
  }

  @Override
  public int read(byte[] to, int start, int wanted) {
    int length = Math.min(wanted, available());
    System.arraycopy(bytes, position, to, start, length);
    position += length;
    return length == 0 && wanted > 0 ? -1 : length;
  }

  @Override
  public int available() {
    return end - position;
  }
}
