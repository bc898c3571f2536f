package howdah;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapred.lib.NullOutputFormat;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Who commits a job's output. Howdah does, in one step, where Hadoop's usual committer would make a
 * new folder on the disk or in the store. Any other committer is called here, as Hadoop would.
 */
final class Committer {
  /** Null if the job has no output folder. */
  final Path output;

  final boolean isHowdahs;

  private final JobContext job;
  private final OutputCommitter own;
  private final boolean isNewFolder;

  Committer(JobConf conf, JobID id) throws Exception {
    job = new JobContextImpl(conf, id);
    Path given = FileOutputFormat.getOutputPath(conf);
    output = given == null ? null : given.getFileSystem(conf).makeQualified(given);
    isNewFolder = output != null && !output.getFileSystem(conf).exists(output);
    boolean isUsual;
    if (conf.getNumReduceTasks() == 0 ? conf.getUseNewMapper() : conf.getUseNewReducer()) {
      TaskAttemptID first = new TaskAttemptID(new TaskID(id, TaskType.MAP, 0), 0);
      TaskAttemptContext task = new TaskAttemptContextImpl(conf, first);
      own = ReflectionUtils.newInstance(task.getOutputFormatClass(), conf).getOutputCommitter(task);
      isUsual =
          own.getClass() == FileOutputCommitter.class
              && java.util.Objects.equals(output, ((FileOutputCommitter) own).getOutputPath());
    } else {
      own = conf.getOutputCommitter();
      // A pipes program with no Java writer writes its files past Java's file systems.
      isUsual =
          own.getClass() == org.apache.hadoop.mapred.FileOutputCommitter.class
              && !(conf.getOutputFormat() instanceof NullOutputFormat);
    }
    isHowdahs = isUsual && isNewFolder && diskOf(output, conf) != null;
  }

  /** The disk or the store, if that is where a path is; else null. */
  static Disk diskOf(Path path, Configuration conf) throws IOException {
    FileSystem owner = path.getFileSystem(conf);
    FileSystem raw = owner instanceof FilterFileSystem filter ? filter.getRawFileSystem() : owner;
    return raw instanceof Disk disk ? disk : null;
  }

  void setUp() throws IOException {
    if (!isHowdahs) {
      own.setupJob(job);
    }
  }

  void commit() throws IOException {
    if (!isHowdahs) {
      own.commitJob(job);
    }
  }

  void abort(JobStatus.State state) throws IOException {
    if (!isHowdahs) {
      own.abortJob(job, state);
      if (isNewFolder && isOurs()) {
        output.getFileSystem(job.getConfiguration()).delete(output, true);
      }
    }
  }

  /** Whether no other job has finished in the folder meanwhile. */
  private boolean isOurs() throws IOException {
    Path marker = new Path(output, FileOutputCommitter.SUCCEEDED_FILE_NAME);
    return !output.getFileSystem(job.getConfiguration()).exists(marker);
  }
}
