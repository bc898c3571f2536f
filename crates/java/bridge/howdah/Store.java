package howdah;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** The embedded store: one folder of the disk, which behaves like HDFS. No path leads out of it. */
final class Store extends Disk {
  private static final URI ROOT = URI.create("hdfs:///");

  private File folder;
  private Path home;

  @Override
  public void initialize(URI uri, Configuration conf) throws IOException {
    folder = new File(Site.store());
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    home = new Path("hdfs", null, "/user/" + user);
    super.initialize(ROOT, conf);
    setWorkingDirectory(home);
  }

  @Override
  File locate(Path path) {
    File file = folder;
    // Normalising drops each ".." that would climb above the root.
    for (java.nio.file.Path name : super.locate(path).toPath().normalize()) {
      file = new File(file, name.toString());
      if (Files.isSymbolicLink(file.toPath())) {
        throw new IllegalArgumentException(
            path + ": " + name + " is a symbolic link, which the store does not follow");
      }
    }
    return file;
  }

  @Override
  public URI getUri() {
    return ROOT;
  }

  @Override
  public String getScheme() {
    return ROOT.getScheme();
  }

  @Override
  protected Path getInitialWorkingDirectory() {
    return new Path(ROOT);
  }

  @Override
  public Path getHomeDirectory() {
    return home;
  }

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    return getFileStatus(path);
  }

  @Override
  public boolean supportsSymlinks() {
    return false;
  }

  /** As in HDFS, this moves into a folder that exists, replaces nothing and makes no parents. */
  @Override
  public boolean rename(Path source, Path target) {
    File from = pathToFile(source);
    File to = pathToFile(target);
    if (to.isDirectory()) {
      to = new File(to, from.getName());
    }
    return from.equals(to) ? from.exists() : !to.exists() && from.renameTo(to);
  }

  /** As in HDFS, the root cannot be deleted. */
  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return !pathToFile(path).equals(folder) && super.delete(path, recursive);
  }

  @Override
  public void moveFromLocalFile(Path source, Path target) throws IOException {
    copyFromLocalFile(true, source, target);
  }

  @Override
  public Path startLocalOutput(Path target, Path local) {
    return local;
  }

  @Override
  public void completeLocalOutput(Path target, Path local) throws IOException {
    moveFromLocalFile(local, target);
  }
}
