package howdah;

import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.security.Credentials;

/**
 * The job's jar and distributed cache. The driver lists them for Howdah, which puts them into each
 * task's folder, and notes in the settings what they will be called there.
 */
final class Shipping {
  static final String CREDENTIALS = ".howdah-credentials";

  private static final String JAR = "howdah-job.jar";
  private static final String FILES = "howdah.java.files";
  private static final String ARCHIVES = "howdah.java.archives";
  private static final String CLASS_PATH = "howdah.java.classpath";

  private final JobConf conf;
  private final List<List<String>> rows = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private final List<String> classPath = new ArrayList<>();

  private Shipping(JobConf conf) {
    this.conf = conf;
  }

  /**
   * Puts what -files, -archives and -libjars name straight into the cache, unless it is local.
   * Hadoop's submitter would copy it to the disk, and then seek the copy in the default file system.
   */
  static void leaveInPlace(Configuration conf) throws IOException {
    for (String setting : List.of("tmpfiles", "tmparchives", "tmpjars")) {
      List<String> local = new ArrayList<>();
      for (String item : conf.getStringCollection(setting)) {
        if (item.startsWith("file:")) {
          local.add(item);
        } else if (setting.equals("tmpfiles")) {
          Job.addCacheFile(URI.create(item), conf);
        } else if (setting.equals("tmparchives")) {
          Job.addCacheArchive(URI.create(item), conf);
        } else {
          Path jar = new Path(URI.create(item));
          Job.addFileToClassPath(jar, conf, jar.getFileSystem(conf));
        }
      }
      conf.unset(setting);
      if (!local.isEmpty()) {
        conf.set(setting, String.join(",", local));
      }
    }
  }

  /** In the driver: the rows that say what to ship. {@code folder} lasts as long as the job. */
  static List<List<String>> pack(JobConf conf, Credentials credentials, File folder)
      throws IOException {
    Shipping shipping = new Shipping(conf);
    shipping.addJar();
    JobContext job = new JobContextImpl(conf, null);
    shipping.addCache(job.getCacheFiles(), job.getFileClassPaths(), FILES);
    shipping.addCache(job.getCacheArchives(), job.getArchiveClassPaths(), ARCHIVES);
    // Hadoop gives every job one secret, for its own shuffle.
    if (credentials.numberOfTokens() + credentials.numberOfSecretKeys() > 1) {
      File file = new File(folder, CREDENTIALS);
      try (DataOutputStream out = new DataOutputStream(new FileOutputStream(file))) {
        credentials.write(out);
      }
      shipping.add("file:" + file, CREDENTIALS, false);
    }
    // As under Hadoop's local runner, tasks on this machine see all that the driver sees.
    classPath().forEach(entry -> shipping.classPath.add(new File(entry).getAbsolutePath()));
    if (Launch.jar != null) {
      shipping.classPath.add(Launch.jar.getPath());
    }
    conf.set(CLASS_PATH, String.join("\n", shipping.classPath));
    return shipping.rows;
  }

  /** The driver's jar stands in for one that was not set, and outlasts Hadoop's copy of it. */
  private void addJar() throws IOException {
    String jar = conf.getJar() == null ? null : url(new Path(conf.getJar()), true);
    if (Launch.jar != null && (jar == null || isCopy(jar, Launch.jar))) {
      jar = "file:" + Launch.jar;
    }
    if (jar != null) {
      classPath.add(add(jar, JAR, false));
    }
  }

  private static boolean isCopy(String url, File original) throws IOException {
    File copy = new File(url.substring("file:".length()));
    return url.startsWith("file:") && Files.mismatch(copy.toPath(), original.toPath()) < 0;
  }

  private void addCache(URI[] cache, Path[] withClasses, String setting) throws IOException {
    List<String> local = new ArrayList<>();
    for (URI uri : cache == null ? new URI[0] : cache) {
      Path path = new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
      String wanted = uri.getFragment() != null ? uri.getFragment() : path.getName();
      String name = add(url(path, false), wanted, setting.equals(ARCHIVES));
      local.add(name);
      if (withClasses != null
          && Arrays.stream(withClasses).anyMatch(p -> p.toUri().getPath().equals(uri.getPath()))) {
        classPath.add(name);
      }
    }
    conf.set(setting, String.join("\n", local));
  }

  private String url(Path path, boolean isBareLocal) throws IOException {
    boolean isLocal = isBareLocal && path.toUri().getScheme() == null;
    FileSystem owner = isLocal ? FileSystem.getLocal(conf) : path.getFileSystem(conf);
    return owner.makeQualified(path).toString();
  }

  /** Returns its name in a task's folder. Of several with one name, the first keeps it. */
  private String add(String url, String wanted, boolean unpack) {
    String name = wanted;
    for (int number = 2; !names.add(name); number++) {
      name = number + "-" + wanted;
    }
    rows.add(List.of("ship", url, name, String.valueOf(unpack)));
    return name;
  }

  /** In a task: points the settings at the shipped files, and returns a loader of their classes. */
  static URLClassLoader unpack(JobConf conf) throws IOException {
    localize(conf, FILES, MRJobConfig.CACHE_LOCALFILES);
    localize(conf, ARCHIVES, MRJobConfig.CACHE_LOCALARCHIVES);
    List<URL> urls = new ArrayList<>();
    List<String> own = classPath();
    for (File entry : listed(conf, CLASS_PATH)) {
      if (entry.getName().equals(JAR)) {
        conf.setJar(entry.getPath());
        urls.addAll(JobJar.classPath(entry));
      } else if (!own.contains(entry.getPath())) {
        urls.add(entry.toURI().toURL());
      }
    }
    return new URLClassLoader(urls.toArray(new URL[0]), Shipping.class.getClassLoader());
  }

  private static void localize(JobConf conf, String ours, String hadoops) {
    String[] paths = listed(conf, ours).stream().map(File::getPath).toArray(String[]::new);
    if (paths.length > 0) {
      conf.setStrings(hadoops, paths);
    }
  }

  private static List<File> listed(JobConf conf, String setting) {
    return conf.get(setting, "").lines().map(name -> new File(name).getAbsoluteFile()).toList();
  }

  private static List<String> classPath() {
    return List.of(System.getProperty("java.class.path").split(File.pathSeparator));
  }
}
