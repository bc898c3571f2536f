package howdah;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Keeps as many containers as Howdah wants, by heartbeats to the resource manager. */
final class YarnContainers {
  /** More would only burden the scheduler: the rest are asked for as these are granted. */
  private static final int MOST_REQUESTS = 1000;

  private static final Priority PRIORITY = Priority.newInstance(1);
  private static final long QUICKEST_MILLIS = 20;
  private static final long SLOWEST_MILLIS = 1000;
  private static final long PATIENCE_MILLIS = 10_000;

  /** The lines of a node manager's report that say nothing of this container. */
  private static final String BOILERPLATE =
      "(Exception from container-launch|Container id:|Exit code:|Last \\d+ bytes of|at \\S+\\().*";

  final YarnLauncher launcher;
  float progress;

  private final YarnApplication application;
  private final Map<String, Container> held = new ConcurrentHashMap<>();
  private final Set<String> shunned = ConcurrentHashMap.newKeySet();
  private final List<ContainerRequest> requests = new ArrayList<>();
  private int wanted;
  /** The preferred hosts of each of the next containers. */
  private List<List<String>> places = new ArrayList<>();
  /** What {@link #requests} ask for. */
  private List<List<String>> asked = List.of();

  private long changed = now();
  private long due = now();
  private boolean hasWarned;

  YarnContainers(YarnApplication application, YarnLauncher launcher) {
    this.application = application;
    this.launcher = launcher;
  }

  void want(int containers, List<List<String>> hosts) {
    wanted = containers;
    places = new ArrayList<>(hosts);
  }

  /** Gives a container back, which ends its processes. */
  void end(String name) {
    forget(name, "it no longer answered");
  }

  long millisToHeartbeat() {
    return Math.max(0, due - now());
  }

  void heartbeatIfDue() throws IOException, YarnException {
    request();
    if (now() < due) {
      return;
    }
    AllocateResponse answer = application.master.allocate(progress);
    for (ContainerStatus status : answer.getCompletedContainersStatuses()) {
      String name = status.getContainerId().toString();
      Container container = held.get(name);
      // Other negative codes are YARN's own doing, such as pre-emption.
      int code = status.getExitStatus();
      if (container != null && (code > 0 || code == ContainerExitStatus.INVALID)) {
        shun(container);
      }
      forget(name, why(status));
    }
    if (!answer.getAllocatedContainers().isEmpty()) {
      // The resource manager has counted these off, so what is still missing is asked for anew.
      withdraw();
      answer.getAllocatedContainers().forEach(this::accept);
    }
    // A grant is learnt of only by asking, so it asks often while one is likely soon.
    long waited = now() - changed;
    long pause = Math.min(QUICKEST_MILLIS + waited / 20, SLOWEST_MILLIS);
    due = now() + (requests.isEmpty() ? SLOWEST_MILLIS : pause);
    if (held.isEmpty() && !requests.isEmpty() && waited > PATIENCE_MILLIS) {
      starve();
    }
    request();
  }

  /** The job has had no container for a while, so any node will do, and the user should know. */
  private void starve() throws IOException, YarnException {
    application.master.updateBlacklist(null, List.copyOf(shunned));
    shunned.clear();
    if (!hasWarned) {
      hasWarned = true;
      YarnMaster.tell("waiting", application.whyWaiting());
    }
  }

  /** Brings the requests into line with what is wanted and not held. */
  private void request() {
    int missing = launcher.isPrepared() ? Math.min(wanted - held.size(), MOST_REQUESTS) : 0;
    List<List<String>> next = new ArrayList<>();
    for (int index = 0; index < missing; index++) {
      next.add(index < places.size() ? places.get(index) : List.of());
    }
    if (next.equals(asked)) {
      return;
    }
    // A busy job changes its hosts with every task, which can wait for the next heartbeat.
    if (next.size() != asked.size()) {
      changed = now();
      due = Math.min(due, changed + QUICKEST_MILLIS);
    }
    withdraw();
    for (List<String> hosts : next) {
      String[] nodes = hosts.isEmpty() ? null : hosts.toArray(String[]::new);
      requests.add(new ContainerRequest(application.job.size(), nodes, null, PRIORITY));
    }
    requests.forEach(application.master::addContainerRequest);
    asked = next;
  }

  private void withdraw() {
    requests.forEach(application.master::removeContainerRequest);
    requests.clear();
    asked = List.of();
  }

  private void accept(Container container) {
    if (held.size() >= wanted) {
      application.master.releaseAssignedContainer(container.getId());
      return;
    }
    String name = container.getId().toString();
    String host = container.getNodeId().getHost();
    held.put(name, container);
    places.stream().filter(hosts -> hosts.contains(host)).findFirst().ifPresent(places::remove);
    launcher.launch(
        container,
        why -> {
          shun(container);
          forget(name, why);
        });
  }

  /** May be called on any thread. To release a container that has ended does no harm. */
  private void forget(String name, String why) {
    Container container = held.remove(name);
    if (container != null) {
      application.master.releaseAssignedContainer(container.getId());
      YarnMaster.tell("ended", name, why);
    }
  }

  /**
   * Asks for no more of a container's node, unless most nodes would be shunned. A broken node has
   * room soonest, and would otherwise be given container after container.
   */
  private void shun(Container container) {
    String host = container.getNodeId().getHost();
    if (shunned.size() < application.master.getClusterNodeCount() / 2 && shunned.add(host)) {
      application.master.updateBlacklist(List.of(host), null);
    }
  }

  private static String why(ContainerStatus status) {
    if (status.getExitStatus() == ContainerExitStatus.PREEMPTED) {
      return "its container was pre-empted";
    }
    String report = status.getDiagnostics().replaceAll("\\[\\d{4}-[\\d :.-]+]", "\n");
    String said =
        report
            .lines()
            .map(line -> line.replace("Error file: prelaunch.err.", "").strip())
            .filter(line -> !line.isEmpty() && !line.matches(BOILERPLATE))
            .distinct()
            .collect(Collectors.joining("\n"));
    return said.isEmpty() ? "its container exited with " + status.getExitStatus() : said;
  }

  private static long now() {
    return System.nanoTime() / 1_000_000;
  }
}
