package howdah;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.YarnApplicationAttemptState;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.client.api.YarnClientApplication;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** A job as the resource manager knows it, from its submission to its final state. */
final class YarnApplication {
  private static final int POLL_MILLIS = 10;

  /** What Howdah's first row says. */
  record Job(String id, String name, String queue, int priority, Resource size, String staging) {
    Job(List<String> row) {
      this(
          row.get(1),
          row.get(2),
          row.get(3),
          Integer.parseInt(row.get(4)),
          Resource.newInstance(Long.parseLong(row.get(5)), Integer.parseInt(row.get(6))),
          row.get(7));
    }
  }

  final Job job;
  final AMRMClient<AMRMClient.ContainerRequest> master = AMRMClient.createAMRMClient();

  private final Configuration conf;
  private final YarnClient client = YarnClient.createYarnClient();
  private final Credentials storageTokens = new Credentials();
  private YarnClientApplication created;
  private ApplicationId id;
  private boolean isRegistered;

  YarnApplication(Configuration conf, Job job) {
    this.conf = conf;
    this.job = job;
  }

  /** Does all that leaves no trace at the resource manager. */
  void prepare() throws IOException, YarnException {
    // Only the master below sits out a restart of the resource manager.
    Configuration impatient = new Configuration(conf);
    impatient.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 10_000);
    impatient.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 1000);
    impatient.setInt("ipc.client.connect.max.retries", 0);
    impatient.setInt("ipc.client.rpc-timeout.ms", 20_000);
    impatient.setLong(
        YarnConfiguration.YARN_CLIENT_APPLICATION_CLIENT_PROTOCOL_POLL_INTERVAL_MS, POLL_MILLIS);
    client.init(impatient);
    client.start();

    created = client.createApplication();
    checkFit(created.getNewApplicationResponse().getMaximumResourceCapability());
    if (UserGroupInformation.isSecurityEnabled()) {
      obtainStorageTokens();
    }
  }

  /** Submits the job and becomes its master. */
  void submit() throws Exception {
    try {
      id = client.submitApplication(describe(created.getApplicationSubmissionContext()));
    } catch (YarnException refusal) {
      // Only the scheduler can tell, since it may make a queue on demand.
      if (!YarnMaster.reason(refusal).contains("unknown queue")) {
        throw refusal;
      }
      var queues = client.getAllQueues().stream().map(QueueInfo::getQueueName).sorted().toList();
      throw new YarnException(
          "unknown queue " + job.queue + "; the queues are " + String.join(", ", queues));
    }
    YarnMaster.tell("submitted", id.toString());
    UserGroupInformation.getCurrentUser().addToken(awaitToken());
    master.init(conf);
    master.start();
    master.registerApplicationMaster("", -1, "");
    isRegistered = true;
  }

  /** YARN would keep the job waiting for a node that is large enough. */
  private void checkFit(Resource limit) throws IOException, YarnException {
    List<Resource> nodes =
        client.getNodeReports(NodeState.RUNNING).stream().map(NodeReport::getCapability).toList();
    if (nodes.isEmpty()) {
      throw new YarnException("the resource manager has no running node manager");
    }
    String problem = null;
    if (nodes.stream().noneMatch(this::fits)) {
      Resource largest = nodes.stream().max(Comparator.comparing(Resource::getMemorySize)).get();
      problem = "no node is that large: the one with the most memory has " + show(largest);
    } else if (!fits(limit)) {
      problem = "the maximum allocation is " + show(limit);
    }
    if (problem != null) {
      throw new YarnException(
          "the job asks for containers of " + show(job.size) + ", but " + problem
              + ". Lower mapreduce.{map,reduce}.memory.mb or mapreduce.{map,reduce}.cpu.vcores");
    }
  }

  private boolean fits(Resource room) {
    return job.size.getMemorySize() <= room.getMemorySize()
        && job.size.getVirtualCores() <= room.getVirtualCores();
  }

  private static String show(Resource size) {
    int cores = size.getVirtualCores();
    return size.getMemorySize() + " MB and " + cores + (cores == 1 ? " core" : " cores");
  }

  /** The resource manager renews them while the job runs. */
  private void obtainStorageTokens() throws IOException {
    List<String> urls = new ArrayList<>(conf.getTrimmedStringCollection(MRJobConfig.JOB_NAMENODES));
    urls.add(job.staging);
    Path[] paths = urls.stream().map(Path::new).toArray(Path[]::new);
    TokenCache.obtainTokensForNamenodes(storageTokens, paths, conf);
  }

  /** What lets a container reach the job's storage. It does not include the master's own token. */
  ByteBuffer tokens() throws IOException {
    DataOutputBuffer bytes = new DataOutputBuffer();
    storageTokens.writeTokenStorageToStream(bytes);
    return ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength());
  }

  private ApplicationSubmissionContext describe(ApplicationSubmissionContext context)
      throws IOException {
    context.setApplicationName(job.name);
    context.setApplicationType(MRJobConfig.MR_APPLICATION_TYPE);
    context.setApplicationTags(Set.of(job.id));
    context.setQueue(job.queue);
    // Hadoop's 0 leaves the priority to the queue.
    context.setPriority(job.priority == 0 ? null : Priority.newInstance(job.priority));
    context.setUnmanagedAM(true);
    context.setMaxAppAttempts(1);
    context.setAMContainerSpec(
        ContainerLaunchContext.newInstance(null, null, null, null, tokens(), null));
    return context;
  }

  /** The token with which to register, once the resource manager is ready for that. */
  private Token<?> awaitToken() throws Exception {
    while (true) {
      ApplicationReport report = client.getApplicationReport(id);
      if (report.getFinalApplicationStatus() != FinalApplicationStatus.UNDEFINED) {
        throw new YarnException(report.getDiagnostics());
      }
      var attempt = client.getApplicationAttemptReport(report.getCurrentApplicationAttemptId());
      if (attempt.getYarnApplicationAttemptState() == YarnApplicationAttemptState.LAUNCHED) {
        return client.getAMRMToken(id);
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** Why the job has no container yet. */
  String whyWaiting() throws IOException, YarnException {
    ApplicationReport report = client.getApplicationReport(id);
    return (id + " is waiting in queue " + report.getQueue() + " for a container of "
            + show(job.size) + ". " + report.getDiagnostics())
        .strip();
  }

  /** What the resource manager says of the job if someone killed it there, and else null. */
  String whyKilled() {
    try {
      ApplicationReport report = id == null ? null : client.getApplicationReport(id);
      boolean isKilled =
          report != null && report.getFinalApplicationStatus() == FinalApplicationStatus.KILLED;
      return isKilled ? report.getDiagnostics() : null;
    } catch (IOException | YarnException unreachable) {
      return null;
    }
  }

  /** Records the job's end. The resource manager then ends any container that is left. */
  void finish(FinalApplicationStatus status, String diagnostics) throws IOException, YarnException {
    master.unregisterApplicationMaster(status, diagnostics, "");
  }

  /** Ends the application after a failure of this master, if it can still be ended. */
  void abandon(String reason) {
    try {
      if (isRegistered) {
        finish(FinalApplicationStatus.FAILED, reason);
      } else if (id != null) {
        client.killApplication(id, reason);
      }
    } catch (IOException | YarnException over) {
      // It has ended already, or will expire.
    }
  }
}
