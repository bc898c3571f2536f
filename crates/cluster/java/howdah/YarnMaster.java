package howdah;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * An application master that runs beside the client, and only obtains containers for it. The
 * other end, yarn/mod.rs, lists what the two say to each other.
 */
public final class YarnMaster {
  /** How long it tries to leave things tidy, once the job is over. */
  private static final long PARTING_MILLIS = 30_000;

  private static final Channel HOWDAH =
      new Channel(System.in, new FileOutputStream(FileDescriptor.out));

  private final Configuration conf = new YarnConfiguration();
  private final BlockingQueue<List<List<String>>> orders = new LinkedBlockingQueue<>();
  private final YarnApplication.Job job;
  /** Whether the job gets as far as asking for containers. One with bad input does not. */
  private final CompletableFuture<Boolean> isWanted = new CompletableFuture<>();

  private YarnMaster(List<List<String>> first) {
    job = new YarnApplication.Job(first.get(0));
    first.stream().skip(1).forEach(setting -> conf.set(setting.get(1), setting.get(2)));
    UserGroupInformation.setConfiguration(conf);
  }

  /** Serves one job. Exits with 0 only if the job succeeded. */
  public static void main(String[] args) throws IOException {
    System.setOut(System.err);
    System.exit(new YarnMaster(HOWDAH.receive()).serve() ? 0 : 1);
  }

  private boolean serve() {
    Thread listener = new Thread(this::listen);
    listener.setDaemon(true);
    listener.start();
    YarnApplication application = new YarnApplication(conf, job);
    try {
      application.prepare();
      String status = "unsubmitted";
      if (isWanted.get()) {
        application.submit();
        List<String> finish = obey(application);
        status = finish.get(1);
        application.finish(FinalApplicationStatus.valueOf(status), finish.get(2));
      }
      tell("done");
      return status.equals("SUCCEEDED");
    } catch (Exception | LinkageError failure) {
      String killed = application.whyKilled();
      tell(killed != null ? "killed" : "failed", killed != null ? killed : reason(failure));
      application.abandon(reason(failure));
      return false;
    }
  }

  /** Follows Howdah's orders between heartbeats, and returns the last. */
  private List<String> obey(YarnApplication application) throws Exception {
    YarnContainers containers = new YarnContainers(application, new YarnLauncher(conf, application));
    while (true) {
      List<List<String>> order = orders.poll(containers.millisToHeartbeat(), TimeUnit.MILLISECONDS);
      for (; order != null; order = orders.poll()) {
        List<String> head = order.get(0);
        List<List<String>> rest = order.subList(1, order.size());
        switch (head.get(0)) {
          case "agent" -> containers.launcher.prepare(head.get(1), rest);
          case "demand" -> containers.want(Integer.parseInt(head.get(1)), rest);
          case "end" -> containers.end(head.get(1));
          case "progress" -> containers.progress = Float.parseFloat(head.get(1));
          default -> {
            return head;
          }
        }
      }
      containers.heartbeatIfDue();
    }
  }

  /** Reads orders until the last, and then sees to it that no dead server keeps this JVM alive. */
  private void listen() {
    try {
      for (String kind = ""; !kind.equals("finish"); ) {
        List<List<String>> order = HOWDAH.receive();
        kind = order.get(0).get(0);
        if (kind.equals("locate")) {
          // Here, so that the answer does not wait for the resource manager.
          HOWDAH.send(YarnBlocks.locate(conf, order.subList(1, order.size())));
        } else {
          orders.add(order);
        }
        if (kind.equals("demand")) {
          isWanted.complete(true);
        }
      }
    } catch (IOException gone) {
      orders.add(List.of(List.of("finish", "KILLED", "The client ended before the job did.")));
    }
    isWanted.complete(false);
    try {
      Thread.sleep(PARTING_MILLIS);
    } catch (InterruptedException never) {
      // It halts either way.
    }
    Runtime.getRuntime().halt(1);
  }

  /** Sends Howdah a row, from any thread. */
  static void tell(String... row) {
    try {
      HOWDAH.send(List.of(List.of(row)));
    } catch (IOException gone) {
      // The listener finds out too.
    }
  }

  /** What a failure says, without the server's stack trace and the names of classes. */
  static String reason(Throwable failure) {
    String text = failure.getMessage() != null ? failure.getMessage() : failure.toString();
    return text.split("\\R\\s+at ")[0].replaceFirst("^([\\w.]+Exception: )+", "").strip();
  }
}
