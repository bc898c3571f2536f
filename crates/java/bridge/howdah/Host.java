package howdah;

import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.mapred.JobConf;

/** The main class of a JVM that runs the attempts of one job, one after another. */
public final class Host {
  /** Hadoop's caches hold on to each attempt's classes, so a JVM cannot go on for ever. */
  private static final int MOST_ATTEMPTS = 200;

  private Host() {}

  /** Talks to Howdah through standard input, which is a socket. All that is printed is log. */
  public static void main(String[] args) throws IOException {
    Channel channel =
        new Channel(
            new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.in));
    System.setIn(InputStream.nullInputStream());
    JobConf defaults = new JobConf();
    Properties properties = System.getProperties();
    Attempt attempt = null;
    for (int started = 0; ; ) {
      List<List<String>> request;
      try {
        request = channel.receive();
      } catch (EOFException dismissed) {
        return;
      }
      Set<Thread> threads = Thread.getAllStackTraces().keySet();
      List<List<String>> answer = new ArrayList<>();
      try {
        String step = request.get(0).get(0);
        // A combiner goes on with the attempt of its map, and shares its static state.
        if (!step.equals("combine")) {
          if (attempt != null) {
            attempt.close();
          }
          System.setProperties((Properties) properties.clone());
          attempt = new Attempt(channel, defaults, request);
          started++;
        }
        answer.addAll(attempt.run(step));
        boolean isSpent = started >= MOST_ATTEMPTS || hasStrayThread(threads);
        answer.add(List.of("done", isSpent ? "spent" : "fresh"));
      } catch (Throwable thrown) {
        thrown.printStackTrace();
        Diagnosis diagnosis = new Diagnosis(thrown);
        answer.add(List.of(diagnosis.isCertain() ? "mistake" : "failed", diagnosis.toString()));
      }
      System.out.flush();
      System.err.flush();
      channel.send(answer);
    }
  }

  /** Whether the attempt left a thread that would go on into the next one. */
  private static boolean hasStrayThread(Set<Thread> before) {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> !thread.isDaemon() && !before.contains(thread));
  }
}
