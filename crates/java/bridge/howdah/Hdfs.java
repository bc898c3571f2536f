package howdah;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** What {@code hdfs:} means: Hadoop's own client if the URL has a host, and else the store. */
public final class Hdfs extends FilterFileSystem {
  /** Called by Hadoop. */
  public Hdfs() {}

  /** Registers no statistics of its own, since tasks add them all up for every record. */
  @Override
  public void initialize(URI uri, Configuration conf) throws IOException {
    fs = uri.getAuthority() == null ? new Store() : new DistributedFileSystem();
    fs.initialize(uri, conf);
  }

  @Override
  public Configuration getConf() {
    return fs == null ? null : fs.getConf();
  }

  @Override
  public String getScheme() {
    return "hdfs";
  }
}
