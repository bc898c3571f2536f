# However the driver is ended, its job's JVMs go and no output is left. After TERM, no temporary file is either.
cat >Stall.java <<'END'
public class Stall {
  public static class Wait extends Mapper<Object, Text, Text, Text> {
    protected void map(Object offset, Text pipe, Context out) throws IOException, InterruptedException {
      Writer held = new FileWriter(pipe.toString());
      held.write("started\n");
      held.flush();
      Thread.sleep(100_000);
      held.close();
    }
  }
  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setMapperClass(Wait.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    job.waitForCompletion(true);
  }
}
END
compile
mkfifo held && echo "$PWD/held" >path && put path
for signal in KILL TERM; do
  export TMPDIR=$PWD/$signal && mkdir $signal
  # The pipes close when the last process that holds them has gone.
  { hadoop jar job.jar Stall "$D/in" "$D/out" & echo $! >driver; } 2>&1 | cat >job.log &
  { read -r line; echo "$line"; kill -s $signal "$(cat driver)"; cat; } <held
  wait
  said 'state KILLED'
  hadoop fs -ls -C "$D" | sed 's|.*/||'
done
ls "$TMPDIR"
