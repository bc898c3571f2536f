package howdah;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.RunJar;

/** What is in a user's jar. */
final class JobJar {
  private static final Pattern NESTED = Pattern.compile("classes/.+|lib/[^/]+\\.jar");

  /** A JVM serves one job's jar, so this is unpacked once. */
  private static List<URL> nested;

  private JobJar() {}

  /** The jar itself, then its classes/ folder and the jars in its lib/ folder. */
  static List<URL> classPath(File jar) throws IOException {
    if (nested == null) {
      nested = unpackNested(jar);
    }
    List<URL> urls = new ArrayList<>(nested);
    urls.add(0, jar.toURI().toURL());
    return urls;
  }

  private static List<URL> unpackNested(File jar) throws IOException {
    List<String> names;
    try (JarFile file = new JarFile(jar)) {
      names = file.stream().map(JarEntry::getName).filter(NESTED.asMatchPredicate()).toList();
    }
    List<URL> urls = new ArrayList<>();
    if (!names.isEmpty()) {
      File folder = temporaryFolder();
      RunJar.unJar(jar, folder, NESTED);
      urls.add(new File(folder, "classes").toURI().toURL());
      for (String name : names.stream().filter(name -> name.startsWith("lib/")).sorted().toList()) {
        urls.add(new File(folder, name).toURI().toURL());
      }
    }
    return urls;
  }

  /** A private folder that goes when this JVM ends. */
  static File temporaryFolder() throws IOException {
    File folder = Files.createTempDirectory("howdah-").toFile();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtil.fullyDelete(folder)));
    return folder;
  }

  /** The main class in its manifest, or null. */
  static String mainClass(File jar) throws IOException {
    try (JarFile file = new JarFile(jar)) {
      var manifest = file.getManifest();
      return manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
    }
  }

  /** The classes that seem to have a main method. None is loaded, since that could fail. */
  static List<String> programs(File jar) throws IOException {
    List<String> programs = new ArrayList<>();
    try (JarFile file = new JarFile(jar)) {
      for (JarEntry entry : Collections.list(file.entries())) {
        String name = entry.getName();
        if (name.endsWith(".class") && !name.startsWith("org/apache/")) {
          byte[] bytes = file.getInputStream(entry).readAllBytes();
          String code = new String(bytes, StandardCharsets.ISO_8859_1);
          // Names are stored after their lengths.
          if (code.contains("\0\4main") && code.contains("([Ljava/lang/String;)V")) {
            programs.add(name.replaceAll("\\.class$", "").replace('/', '.'));
          }
        }
      }
    }
    Collections.sort(programs);
    return programs;
  }
}
