package howdah;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Has node managers start Howdah's agents. */
final class YarnLauncher {
  private static final int THREADS = 32;

  private final YarnApplication application;
  private final NMClient nodes = NMClient.createNMClient();
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Map<String, LocalResource> files = new HashMap<>();
  private String command;

  YarnLauncher(Configuration conf, YarnApplication application) {
    this.application = application;
    // Another container is quicker to get than a node is to come back.
    Configuration impatient = new Configuration(conf);
    impatient.setLong(YarnConfiguration.CLIENT_NM_CONNECT_MAX_WAIT_MS, 2000);
    impatient.setLong(YarnConfiguration.CLIENT_NM_CONNECT_RETRY_INTERVAL_MS, 1000);
    impatient.setInt("ipc.client.connect.max.retries", 0);
    impatient.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
    nodes.init(impatient);
    nodes.start();
  }

  /** Takes an agent's shell command, and a row for each file in its folder. */
  void prepare(String command, List<List<String>> rows) {
    this.command = command;
    for (List<String> row : rows) {
      LocalResource file =
          LocalResource.newInstance(
              URL.fromPath(new Path(row.get(1))),
              LocalResourceType.FILE,
              LocalResourceVisibility.valueOf(row.get(2)),
              Long.parseLong(row.get(3)),
              Long.parseLong(row.get(4)));
      files.put(row.get(0), file);
    }
  }

  boolean isPrepared() {
    return command != null;
  }

  /** Does not wait. If the node manager does not take the container, {@code failed} hears why. */
  void launch(Container container, Consumer<String> failed) {
    threads.execute(
        () -> {
          try {
            nodes.startContainer(
                container,
                ContainerLaunchContext.newInstance(
                    files, Map.of(), List.of(command), null, application.tokens(), null));
          } catch (IOException | YarnException | RuntimeException failure) {
            String node = "the node manager at " + container.getNodeId();
            failed.accept(node + " did not start it: " + YarnMaster.reason(failure));
          }
        });
  }
}
