package howdah;

import java.io.IOException;

/** A sequence of serialised records. */
interface Entries {
  /** The next, which holds until the following call; or null from the end on. */
  Entry next() throws IOException;

  /** Passes all that are left. */
  default void drain() throws IOException {
    Entry entry;
    do {
      entry = next();
    } while (entry != null);
  }

  /** A sequence of blocks. */
  interface Blocks {
    /** Replaces the contents of a block with the next ones. An empty block is the end. */
    void refill(Block block) throws IOException;
  }

  /** The records in some blocks. */
  static Entries of(Blocks blocks) {
    return new Entries() {
      private final Block block = new Block();
      private final Entry entry = new Entry();
      private boolean ended;

      @Override
      public Entry next() throws IOException {
        if (!ended && block.position == block.size) {
          blocks.refill(block);
          ended = block.size == 0;
        }
        if (ended) {
          return null;
        }
        block.take(entry);
        return entry;
      }
    };
  }
}
