package howdah;

import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Task.TaskReporter;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.mapreduce.task.TaskInputOutputContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** A job's combiner, of either API. */
record Combiner(Class<?> type, JobConf conf, TaskAttemptID id, TaskReporter reporter) {
  /** Null if the job has none. */
  static Class<?> classOf(JobConf conf) {
    Class<?> older = conf.getCombinerClass();
    return older != null ? older : conf.getClass(MRJobConfig.COMBINE_CLASS_ATTR, null);
  }

  /** Null if the job has none. */
  static Combiner of(JobConf conf, TaskAttemptID id, TaskReporter reporter) {
    Class<?> type = classOf(conf);
    return type == null ? null : new Combiner(type, conf, id, reporter);
  }

  /** Runs a new instance on {@code input}, and passes what it leaves unread. */
  @SuppressWarnings("unchecked")
  void run(Entries input, OutputCollector<Object, Object> output)
      throws IOException, InterruptedException {
    Counter emitted = reporter.getCounter(TaskCounter.COMBINE_OUTPUT_RECORDS);
    OutputCollector<Object, Object> counted =
        (key, value) -> {
          output.collect(key, value);
          emitted.increment(1);
        };
    Object instance = ReflectionUtils.newInstance(type, conf);
    Groups groups = new Groups(conf, input, conf.getCombinerClass() == null);
    if (conf.getCombinerClass() == null) {
      ((Reducer<Object, Object, Object, Object>) instance)
          .run(new WrappedReducer<>().getReducerContext(new Context(groups, counted)));
    } else {
      var older = (org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object>) instance;
      while (groups.nextKey()) {
        older.reduce(groups.key, groups, counted, reporter);
      }
      older.close();
    }
    reporter.incrCounter(TaskCounter.COMBINE_INPUT_RECORDS, groups.records);
    input.drain();
  }

  private final class Context extends TaskInputOutputContextImpl<Object, Object, Object, Object>
      implements ReduceContext<Object, Object, Object, Object> {
    private final Groups groups;
    private final OutputCollector<Object, Object> output;
    /** Whether the current value was read ahead by nextKey, and is yet to be iterated over. */
    private boolean isAhead;

    Context(Groups groups, OutputCollector<Object, Object> output) {
      super(Combiner.this.conf, id, null, null, reporter);
      this.groups = groups;
      this.output = output;
    }

    @Override
    public boolean nextKey() throws IOException {
      isAhead = groups.nextKey();
      if (isAhead) {
        groups.next();
      }
      return isAhead;
    }

    @Override
    public boolean nextKeyValue() throws IOException {
      if (!groups.hasNext()) {
        return nextKey();
      }
      groups.next();
      isAhead = false;
      return true;
    }

    @Override
    public Object getCurrentKey() {
      return groups.key;
    }

    @Override
    public Object getCurrentValue() {
      return groups.value;
    }

    @Override
    public Iterable<Object> getValues() {
      return Values::new;
    }

    @Override
    public void write(Object key, Object value) throws IOException {
      output.collect(key, value);
    }

    private final class Values implements java.util.Iterator<Object> {
      @Override
      public boolean hasNext() {
        return isAhead || groups.hasNext();
      }

      @Override
      public Object next() {
        if (isAhead) {
          isAhead = false;
          return groups.value;
        }
        return groups.next();
      }
    }
  }
}
