# However a driver is started, and whatever site file it brings, a bare path is in the store.
cat >Tidy.java <<'END'
public class Tidy {
  public static void main(String[] args) throws Exception {
    FileSystem fs = FileSystem.get(new Configuration());
    System.out.println(fs.delete(new Path(args[0]), true) + " " + fs.delete(new Path("/../../../../../.." + args[0]), true));
    fs.create(new Path("/made/" + System.getProperty("mark", "plain") + " 雨")).close();
    System.out.println(fs.rename(new Path("/made"), new Path("/absent/parent")));
  }
}
END
compile
mkdir precious && echo kept >precious/file
echo '<configuration/>' >classes/core-site.xml
hadoop fs -mkdir -p "$PWD/precious"
HADOOP_OPTS=-Dmark=jar LC_ALL=C hadoop jar job.jar Tidy "$PWD/precious"
HADOOP_CLASSPATH="$PWD/*" HADOOP_OPTS='-Dmark=class -XX:+UseG1GC' hadoop Tidy "$PWD/precious"
java -cp "classes:$(hadoop classpath)" Tidy "$PWD/precious"
cat precious/file
hadoop fs -ls -C /made
