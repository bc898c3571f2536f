package howdah;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** Starts a user's driver, for {@code hadoop jar} and {@code hadoop CLASSNAME}. */
public final class Launch {
  private static final int MOST_CANDIDATES = 20;

  /** The jar that was run, if one was. */
  static File jar;

  private Launch() {}

  /** Takes a jar or the empty string, then a class unless the jar names one, then its arguments. */
  public static void main(String[] all) {
    try {
      List<String> args = new ArrayList<>(List.of(all).subList(1, all.length));
      String name = null;
      if (!all[0].isEmpty()) {
        jar = new File(all[0]).getAbsoluteFile();
        name = JobJar.mainClass(jar);
        URL[] urls = JobJar.classPath(jar).toArray(new URL[0]);
        Thread.currentThread().setContextClassLoader(new URLClassLoader(urls));
      }
      if (name == null && args.isEmpty()) {
        refuse(255, all[0] + " has no Main-Class in its manifest, so name the class to run");
      }
      Method main = mainMethod((name != null ? name : args.remove(0)).trim().replace('/', '.'));
      main.setAccessible(true);
      main.invoke(null, (Object) args.toArray(new String[0]));
    } catch (Throwable thrown) {
      System.err.println("Exception in thread \"main\" " + new Diagnosis(thrown));
      System.exit(1);
    }
  }

  private static Method mainMethod(String name) throws IOException {
    try {
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      Method main = Class.forName(name, false, loader).getMethod("main", String[].class);
      if (Modifier.isStatic(main.getModifiers())) {
        return main;
      }
      refuse(1, "the main method of " + name + " is not static");
    } catch (ClassNotFoundException missing) {
      String place = jar != null ? "in " + jar : "in HADOOP_CLASSPATH";
      refuse(1, missing + "\nThere is no class of that name " + place);
    } catch (NoSuchMethodException missing) {
      refuse(1, name + " has no method public static void main(String[])");
    }
    throw new AssertionError("refusing ends the JVM");
  }

  private static void refuse(int exitCode, String problem) throws IOException {
    System.err.println(problem);
    List<String> programs = jar == null ? List.of() : JobJar.programs(jar);
    if (!programs.isEmpty()) {
      System.err.println("These classes in the jar have a main method:");
      programs.stream().limit(MOST_CANDIDATES).forEach(name -> System.err.println("  " + name));
    }
    System.exit(exitCode);
  }
}
