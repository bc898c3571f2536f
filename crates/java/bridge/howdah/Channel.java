package howdah;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** This end of a conversation with Howdah. The other end, channel.rs, describes the format. */
final class Channel {
  private static final byte ROWS = 'M';
  private static final byte RECORDS = 'R';

  private final DataInputStream in;
  private final OutputStream out;

  Channel(InputStream in, OutputStream out) {
    this.in = new DataInputStream(new BufferedInputStream(in));
    this.out = out;
  }

  /** Sends a message. */
  void send(List<List<String>> rows) throws IOException {
    Block block = new Block();
    for (List<String> row : rows) {
      block.number(row.size());
      for (String field : row) {
        byte[] bytes = field.getBytes(StandardCharsets.UTF_8);
        block.field(bytes, 0, bytes.length);
      }
    }
    send(ROWS, block);
  }

  /** Sends records, and empties their block. */
  void send(Block records) throws IOException {
    send(RECORDS, records);
  }

  private synchronized void send(byte kind, Block block) throws IOException {
    out.write(ByteBuffer.allocate(5).put(kind).putInt(block.size).array());
    out.write(block.bytes, 0, block.size);
    out.flush();
    block.size = 0;
  }

  /** Waits for a message. */
  List<List<String>> receive() throws IOException {
    Block block = new Block();
    receive(ROWS, block);
    List<List<String>> rows = new ArrayList<>();
    while (block.position < block.size) {
      List<String> row = new ArrayList<>();
      for (int fields = block.takeNumber(); fields > 0; fields--) {
        int length = block.takeNumber();
        row.add(new String(block.bytes, block.skipOver(length), length, StandardCharsets.UTF_8));
      }
      rows.add(row);
    }
    return rows;
  }

  /** The records that Howdah sends for a reducer or a combiner. Each number is a count. */
  Entries records() {
    return Entries.of(block -> receive(RECORDS, block));
  }

  private void receive(byte kind, Block block) throws IOException {
    if (in.read() != kind) {
      throw new EOFException("Howdah has ended");
    }
    block.clearFor(in.readInt());
    in.readFully(block.bytes, 0, block.size);
  }
}
