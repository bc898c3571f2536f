package howdah;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.JobStatus.State;
import org.apache.hadoop.util.ShutdownHookManager;

/**
 * Follows the Howdah process that runs one job and writes its log. The process kills the job
 * when its standard input closes, as it does however this JVM ends.
 */
final class RunningJob implements Runnable {
  /** Drivers ask for the status in a loop, and are answered at once when the job ends. */
  private static final int PATIENCE_MILLIS = 100;

  private final Submission job;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final long startTime = System.currentTimeMillis();
  private final Process howdah;
  private final Channel channel;

  private volatile float mapProgress;
  private volatile float reduceProgress;
  private volatile List<List<String>> counters = List.of();
  private volatile String failure = "NA";
  private volatile long finishTime;
  private volatile State state = State.RUNNING;

  RunningJob(Submission job) throws IOException {
    this.job = job;
    job.committer.setUp();
    // After the set-up, since a committer may add to them.
    job.rows.addAll(job.settings());
    howdah =
        new ProcessBuilder(Site.program(), "mapred", "java-job")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    channel = new Channel(howdah.getInputStream(), howdah.getOutputStream());
    channel.send(job.rows);
  }

  /** As under Hadoop's local runner, a main method that returns leaves the job to finish. */
  void start() {
    Thread follower = new Thread(this, job.id.toString());
    follower.setDaemon(false);
    follower.start();
    // On Ctrl-C the committer gets to clean up, before Hadoop closes its file systems.
    ShutdownHookManager.get()
        .addShutdownHook(new FutureTask<>(this::kill), FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);
  }

  @Override
  public void run() {
    State outcome = State.FAILED;
    try {
      State reported = follow();
      if (reported == State.SUCCEEDED) {
        job.committer.commit();
      }
      outcome = reported;
    } catch (Throwable thrown) {
      fail(thrown);
    }
    try {
      howdah.getOutputStream().close();
      howdah.waitFor();
      if (outcome != State.SUCCEEDED) {
        job.committer.abort(outcome);
      }
    } catch (Throwable thrown) {
      fail(thrown);
    }
    // Hadoop's client reads job.xml again to look a job up by its id.
    for (File file : job.folder.listFiles(file -> !file.getName().equals("job.xml"))) {
      FileUtil.fullyDelete(file);
    }
    finishTime = System.currentTimeMillis();
    state = outcome;
    ended.countDown();
  }

  private State follow() throws IOException {
    while (true) {
      List<List<String>> rows = channel.receive();
      List<String> head = rows.get(0);
      if (head.get(0).equals("progress")) {
        mapProgress = Float.parseFloat(head.get(1));
        reduceProgress = Float.parseFloat(head.get(2));
      } else {
        failure = head.get(1);
        counters = rows.subList(1, rows.size());
        return State.valueOf(head.get(0));
      }
    }
  }

  private void fail(Throwable thrown) {
    failure = new Diagnosis(thrown).toString();
    System.err.println("Job " + job.id + " failed with state FAILED due to: " + failure);
  }

  JobStatus awaitStatus() throws InterruptedException {
    ended.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    return status();
  }

  JobStatus status() {
    State now = state;
    float done = now == State.SUCCEEDED ? 1 : 0;
    return new JobStatus(
        job.id,
        1,
        Math.max(done, mapProgress),
        Math.max(done, reduceProgress),
        done,
        now,
        JobPriority.NORMAL,
        job.conf.getUser(),
        job.conf.getJobName(),
        "file:" + new File(job.folder, "job.xml"),
        "") {
      {
        setStartTime(startTime);
        setFinishTime(finishTime);
        setFailureInfo(failure);
      }
    };
  }

  Counters counters() {
    return CounterRows.parse(counters);
  }

  Void kill() throws IOException, InterruptedException {
    howdah.getOutputStream().close();
    ended.await();
    return null;
  }
}
