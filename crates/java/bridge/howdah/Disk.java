package howdah;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * This machine's disk. Unlike Hadoop's it lists files by name, starts no process to read or set a
 * permission, and can divert a job's output folder to that of one attempt.
 */
public class Disk extends RawLocalFileSystem {
  private record Diversion(java.nio.file.Path from, java.nio.file.Path to) {}

  private static volatile Diversion diversion;

  /** What {@code file:} means: the disk, without the checksum files that only Java would know. */
  public static final class Local extends LocalFileSystem {
    /** Called by Hadoop. */
    public Local() {
      super(new Disk());
      setWriteChecksum(false);
      setVerifyChecksum(false);
    }
  }

  /** From now on, all that is at or below {@code from} is really at {@code to}. */
  static void divert(File from, File to) {
    diversion = new Diversion(from.toPath(), to.toPath());
  }

  static void endDiversion() {
    diversion = null;
  }

  /** Where a path is, apart from any diversion. */
  File locate(Path path) {
    return super.pathToFile(path);
  }

  @Override
  public final File pathToFile(Path path) {
    File file = locate(path);
    Diversion now = diversion;
    if (now == null || !file.toPath().startsWith(now.from())) {
      return file;
    }
    return now.to().resolve(now.from().relativize(file.toPath())).toFile();
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    PosixFileAttributes file;
    try {
      file = Files.readAttributes(pathToFile(path).toPath(), PosixFileAttributes.class);
    } catch (AccessDeniedException denied) {
      throw denied;
    } catch (FileSystemException missing) {
      throw new FileNotFoundException("File " + path + " does not exist");
    }
    return new FileStatus(
        file.isDirectory() ? 0 : file.size(),
        file.isDirectory(),
        1,
        getDefaultBlockSize(path),
        file.lastModifiedTime().toMillis(),
        file.lastAccessTime().toMillis(),
        FsPermission.valueOf("-" + PosixFilePermissions.toString(file.permissions())),
        file.owner().getName(),
        file.group().getName(),
        makeQualified(path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    FileStatus self = getFileStatus(path);
    if (!self.isDirectory()) {
      return new FileStatus[] {self};
    }
    String[] names = FileUtil.list(pathToFile(path));
    Arrays.sort(names);
    List<FileStatus> entries = new ArrayList<>();
    for (String name : names) {
      try {
        entries.add(getFileStatus(new Path(path, new Path(null, null, name))));
      } catch (FileNotFoundException gone) {
        LOG.debug("{} went while {} was listed", name, path);
      }
    }
    return entries.toArray(new FileStatus[0]);
  }

  @Override
  public void setPermission(Path path, FsPermission mode) throws IOException {
    String letters =
        mode.getUserAction().SYMBOL + mode.getGroupAction().SYMBOL + mode.getOtherAction().SYMBOL;
    Files.setPosixFilePermissions(
        pathToFile(path).toPath(), PosixFilePermissions.fromString(letters));
  }
}
