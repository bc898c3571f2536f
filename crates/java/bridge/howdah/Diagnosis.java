package howdah;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.mapreduce.lib.input.InvalidInputException;

/** Words an exception for the user: its cause, what to do about that, and their own frames. */
final class Diagnosis {
  private static final int MOST_FRAMES = 12;
  private static final Pattern NOT_THE_USERS =
      Pattern.compile("(java|javax|jdk|sun|com\\.sun|howdah|org\\.apache\\.hadoop)\\..*");
  private static final Pattern CONSTRUCTOR = Pattern.compile("(.+)\\.<init>\\(\\)");
  private static final Pattern CLASS_VERSION = Pattern.compile("class file version (\\d+)");
  /** Java 1 wrote class files of version 45. */
  private static final int VERSION_OFFSET = 44;

  /** A fault in a job that no further attempt would get past, in words that need no more. */
  static final class Mistake extends IOException {
    private static final long serialVersionUID = 1;

    Mistake(String message) {
      super(message);
    }

    @Override
    public String toString() {
      return getMessage();
    }
  }

  /** From the root cause outwards. */
  private final List<Throwable> chain = new ArrayList<>();

  private final Throwable cause;

  Diagnosis(Throwable thrown) {
    for (Throwable link = thrown; link != null && !chain.contains(link); link = link.getCause()) {
      chain.add(0, link);
    }
    cause = chain.get(0);
  }

  /** Whether another attempt is sure to end the same way. */
  boolean isCertain() {
    return cause instanceof Mistake
        || cause instanceof ReflectiveOperationException
        || cause instanceof LinkageError;
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>(List.of(cause.toString()));
    String advice = advice(String.valueOf(cause.getMessage()));
    if (advice != null) {
      lines.add(advice);
    }
    for (int index = 1; index < chain.size(); index++) {
      Throwable outer = chain.get(index);
      boolean isWrapper =
          outer instanceof InvocationTargetException
              || outer.getMessage() == null
              || outer.getMessage().contains(String.valueOf(chain.get(index - 1).getMessage()));
      if (!isWrapper) {
        lines.add("which led to " + outer);
      }
    }
    frames().stream().limit(MOST_FRAMES).forEach(frame -> lines.add("\tat " + frame));
    return String.join("\n", lines);
  }

  /** The user's frames. With none of those, any, unless the cause speaks for itself. */
  private List<StackTraceElement> frames() {
    for (Throwable link : chain) {
      List<StackTraceElement> own = new ArrayList<>();
      String previous = "";
      for (StackTraceElement frame : link.getStackTrace()) {
        // The compiler puts a method of the same name in front of each generic one.
        String method = frame.getClassName() + "." + frame.getMethodName();
        if (!method.equals(previous) && !NOT_THE_USERS.matcher(method).matches()) {
          own.add(frame);
        }
        previous = method;
      }
      if (!own.isEmpty()) {
        return own;
      }
    }
    return isCertain() ? List.of() : List.of(cause.getStackTrace());
  }

  private String advice(String message) {
    Matcher constructor = CONSTRUCTOR.matcher(message);
    Matcher version = CLASS_VERSION.matcher(message);
    if (cause instanceof NoSuchMethodException && constructor.matches()) {
      String name = constructor.group(1);
      return isInner(name)
          ? name + " is an inner class, which Hadoop cannot make: declare it static"
          : name + " has no default constructor: add one that takes no arguments";
    }
    if (cause instanceof UnsupportedClassVersionError && version.find()) {
      int ours = Runtime.version().feature();
      return String.format(
          "It was compiled for Java %d, and this is Java %d: compile it with --release %2$d,"
              + " or set JAVA_HOME to a newer JDK",
          Integer.parseInt(version.group(1)) - VERSION_OFFSET, ours);
    }
    if (cause instanceof ClassNotFoundException) {
      return "Put that class into the job's jar, or its own jar into lib/ there,"
          + " after -libjars or in HADOOP_CLASSPATH";
    }
    if (cause instanceof OutOfMemoryError) {
      return "A task gets more with -D howdah.memory=SIZE, and a driver with -Xmx in HADOOP_OPTS";
    }
    boolean isMissingInput =
        chain.stream()
            .anyMatch(
                link ->
                    link instanceof InvalidInputException
                        || link instanceof org.apache.hadoop.mapred.InvalidInputException);
    if (isMissingInput && !message.contains("file:")) {
      return "A path without a scheme is not on the local disk: copy the input with"
          + " `hadoop fs -put`, or give a file:/// URL";
    }
    return null;
  }

  private static boolean isInner(String name) {
    try {
      Class<?> type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
      return type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers());
    } catch (ClassNotFoundException | LinkageError unknown) {
      return false;
    }
  }
}
