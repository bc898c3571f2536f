package howdah;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Cluster.JobTrackerStatus;
import org.apache.hadoop.mapreduce.ClusterMetrics;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.authorize.AccessControlList;

/** Makes Howdah the cluster that a driver submits to, whichever framework its settings name. */
public final class Provider extends ClientProtocolProvider {
  private static final Map<JobID, RunningJob> JOBS = new ConcurrentHashMap<>();
  private static final AtomicLong LAST_MILLIS = new AtomicLong();

  /** Set by {@link Training}, whose job is for Hadoop's local runner. */
  static boolean standsAside;

  private static File staging;

  /** Called by Hadoop. */
  public Provider() {}

  @Override
  public ClientProtocol create(Configuration conf) {
    Class<?>[] protocol = {ClientProtocol.class};
    ClassLoader loader = Provider.class.getClassLoader();
    Object client =
        Proxy.newProxyInstance(loader, protocol, (self, call, args) -> answer(conf, call, args));
    return standsAside ? null : (ClientProtocol) client;
  }

  @Override
  public ClientProtocol create(InetSocketAddress tracker, Configuration conf) {
    return create(conf);
  }

  @Override
  public void close(ClientProtocol client) {}

  /** Most of the protocol is about queues and nodes, of which there are none to list. */
  private static Object answer(Configuration conf, Method method, Object[] args) throws Exception {
    RunningJob job = args != null && args[0] instanceof JobID id ? JOBS.get(id) : null;
    int cores = Runtime.getRuntime().availableProcessors();
    return switch (method.getName()) {
      case "getNewJobID" -> {
        // The last call before the submitter turns to the job's files.
        Shipping.leaveInPlace(conf);
        yield newId();
      }
      case "getSystemDir", "getFilesystemName" -> "file:" + staging();
      // Hadoop checks the owner of one that exists, and HADOOP_USER_NAME would fail that.
      case "getStagingAreaDir" -> "file:" + new File(staging(), Long.toString(System.nanoTime()));
      case "getQueueAdmins" -> new AccessControlList("*");
      case "submitJob" -> submit((JobID) args[0], (String) args[1], (Credentials) args[2]);
      case "getJobStatus" -> job == null ? null : job.awaitStatus();
      case "getJobCounters" -> job == null ? null : job.counters();
      case "killJob" -> job == null ? null : job.kill();
      case "getAllJobs" -> JOBS.values().stream().map(RunningJob::status).toArray(JobStatus[]::new);
      case "getClusterMetrics" -> new ClusterMetrics(0, 0, 0, 0, 0, 0, cores, cores, 0, 1, 0, 0);
      case "getJobTrackerStatus" -> JobTrackerStatus.RUNNING;
      case "getTaskTrackerExpiryInterval" -> 0L;
      case "setJobPriority", "getDelegationToken" -> null;
      default -> {
        if (!method.getReturnType().isArray()) {
          throw new UnsupportedOperationException("Howdah has no " + method.getName());
        }
        yield Array.newInstance(method.getReturnType().getComponentType(), 0);
      }
    };
  }

  /** An id of the kind that Howdah gives its other jobs. */
  private static JobID newId() {
    long millis = LAST_MILLIS.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis()));
    return new JobID(Long.toString(millis), (int) (ProcessHandle.current().pid() % 9999 + 1));
  }

  private static synchronized File staging() throws IOException {
    if (staging == null) {
      staging = JobJar.temporaryFolder();
    }
    return staging;
  }

  private static JobStatus submit(JobID id, String url, Credentials credentials) throws Exception {
    File folder = new File(url.substring("file:".length()));
    RunningJob job = new RunningJob(new Submission(id, folder, credentials));
    JOBS.put(id, job);
    job.start();
    return job.status();
  }
}
