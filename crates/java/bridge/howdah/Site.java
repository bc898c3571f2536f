package howdah;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Where this user's Howdah is. Howdah puts a file for each fact on the class path. */
final class Site {
  private Site() {}

  /** The folder of the embedded store. */
  static String store() throws IOException {
    return read("howdah-store");
  }

  /** The howdah binary. */
  static String program() throws IOException {
    return read("howdah-program");
  }

  private static String read(String name) throws IOException {
    try (InputStream file = Site.class.getResourceAsStream("/" + name)) {
      if (file == null) {
        throw new IOException("the class path lacks a part of what `hadoop classpath` prints");
      }
      return new String(file.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
