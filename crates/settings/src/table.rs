//! The settings that Howdah knows. `docs/settings.md` is generated from this table.

use crate::{Setting, Stance};

/// Each row reads: stance, name, `[old names]`, `=` default, meaning.
macro_rules! table {
    ($($subject:literal {
        $($stance:ident $name:literal [$($old:literal)*] = $default:literal $meaning:literal;)*
    })*) => {
        &[$($(Setting {
            name: $name,
            old_names: &[$($old),*],
            default: $default,
            stance: Stance::$stance,
            meaning: $meaning,
            subject: $subject,
        },)*)*]
    };
}

/// Every setting that Howdah knows, grouped by subject.
pub static TABLE: &[Setting] = table! {
    "Input" {
        Honoured "mapreduce.input.fileinputformat.inputdir" ["mapred.input.dir"] = ""
            "The job's input paths, which `-input` adds to";
        Honoured "mapreduce.input.fileinputformat.input.dir.recursive" ["mapred.input.dir.recursive"] = "false"
            "Read the subfolders of an input folder too";
        Honoured "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs" [] = "false"
            "Skip the subfolders of an input folder instead of failing";
        Honoured "mapreduce.input.fileinputformat.split.minsize" ["mapred.min.split.size"] = "0"
            "The fewest bytes in a split";
        Honoured "mapreduce.input.fileinputformat.split.maxsize" ["mapred.max.split.size"] = ""
            "The most bytes in a combined split; as in Hadoop, other streaming jobs take no notice of it";
        Honoured "mapreduce.job.maps" ["mapred.map.tasks"] = ""
            "The number of maps to aim for";
        Honoured "dfs.blocksize" ["dfs.block.size"] = ""
            "The block size in the arithmetic of splits; 32 MB if unset";
        Honoured "fs.local.block.size" [] = ""
            "The same, where `dfs.blocksize` is unset";
        Honoured "mapred.input.format.class" [] = ""
            "The input format, as with `-inputformat`";
        Honoured "mapreduce.input.lineinputformat.linespermap" ["mapred.line.input.format.linespermap"] = "1"
            "Lines for each map of `NLineInputFormat`";
        Honoured "mapreduce.input.keyvaluelinerecordreader.key.value.separator" ["key.value.separator.in.input.line"] = "\t"
            "What ends the key in `KeyValueTextInputFormat`";
        Honoured "textinputformat.record.delimiter" [] = ""
            "What ends a text record, in place of a line end";
        Honoured "mapreduce.input.linerecordreader.line.maxlength" ["mapred.linerecordreader.maxlength"] = ""
            "Skip input lines of this many bytes or more";
        Honoured "fixedlengthinputformat.record.length" [] = ""
            "Bytes in each record of `FixedLengthInputFormat`";
        Refused "mapreduce.input.pathFilter.class" ["mapred.input.pathFilter.class"] = ""
            "A Java class that picks the input files";
        NoEffect "mapreduce.input.fileinputformat.split.minsize.per.node" ["mapred.min.split.size.per.node"] = ""
            "The fewest bytes in a combined split on one node";
        NoEffect "mapreduce.input.fileinputformat.split.minsize.per.rack" ["mapred.min.split.size.per.rack"] = ""
            "The fewest bytes in a combined split on one rack";
    }
    "Partitioning and sorting" {
        Honoured "mapreduce.job.reduces" ["mapred.reduce.tasks"] = "1"
            "The number of reducers; 0 makes the job map-only";
        Honoured "mapred.partitioner.class" [] = ""
            "The partitioner, as with `-partitioner`";
        Honoured "howdah.total.order" [] = "false"
            "Whether each reducer gets a sampled range of keys, so that the parts follow in key order";
        Honoured "mapreduce.totalorderpartitioner.path" ["total.order.partitioner.path"] = ""
            "The SequenceFile of keys at which `TotalOrderPartitioner` cuts; `_partition.lst` if unset";
        Honoured "mapreduce.partition.keypartitioner.options" ["mapred.text.key.partitioner.options"] = ""
            "The fields that `KeyFieldBasedPartitioner` hashes, such as `-k1,2`";
        Honoured "num.key.fields.for.partition" [] = ""
            "Partition on this many leading fields; overrides the setting above";
        Honoured "mapreduce.job.output.key.comparator.class" ["mapred.output.key.comparator.class"] = ""
            "The order of keys, such as `KeyFieldBasedComparator`";
        Honoured "mapreduce.partition.keycomparator.options" ["mapred.text.key.comparator.options"] = ""
            "The fields that `KeyFieldBasedComparator` sorts by, such as `-k2,2nr`";
        Honoured "mapreduce.map.output.key.field.separator" ["map.output.key.field.separator"] = "\t"
            "What separates the fields of a key for those two classes";
        Honoured "mapreduce.map.output.key.class" ["mapred.mapoutput.key.class"] = ""
            "The type of map output keys, where the mapper is no program";
        Honoured "mapreduce.map.output.value.class" ["mapred.mapoutput.value.class"] = ""
            "The type of map output values, where the mapper is no program";
        Refused "mapreduce.job.output.group.comparator.class" ["mapred.output.value.groupfn.class"] = ""
            "A Java class that decides which keys share a call of the reducer";
        Refused "mapreduce.job.combiner.group.comparator.class" [] = ""
            "The same for the combiner";
        NoEffect "mapreduce.task.io.sort.mb" ["io.sort.mb"] = "100"
            "Hadoop's sort buffer; see `howdah.memory`";
        NoEffect "mapreduce.task.io.sort.factor" ["io.sort.factor"] = "10"
            "How many spills Hadoop merges at once";
        NoEffect "mapreduce.map.sort.spill.percent" ["io.sort.spill.percent"] = ""
            "How full Hadoop's sort buffer gets before it spills";
        NoEffect "mapreduce.map.combine.minspills" ["min.num.spills.for.combine"] = ""
            "When Hadoop runs the combiner again; Howdah runs it once for each map";
        Honoured "mapreduce.map.output.compress" ["mapred.compress.map.output"] = "true"
            "On a cluster, compress data on its way to the reducers where that saves a quarter";
        NoEffect "mapreduce.map.output.compress.codec" ["mapred.map.output.compression.codec"] = ""
            "The codec for that; always LZ4";
        Honoured "howdah.shuffle.merge.reads" [] = "1000000"
            "On a cluster, how many small reads (maps × reducers) go without a [merge step](scale.md)";
        NoEffect "mapreduce.job.reduce.slowstart.completedmaps" ["mapred.reduce.slowstart.completed.maps"] = ""
            "The share of maps that finish before reducers start";
        NoEffect "mapreduce.reduce.shuffle.parallelcopies" ["mapred.reduce.parallel.copies"] = ""
            "How many map outputs a reducer fetches at once";
        NoEffect "mapreduce.reduce.shuffle.input.buffer.percent" ["mapred.job.shuffle.input.buffer.percent"] = ""
            "The share of a reducer's heap for fetched data";
        NoEffect "mapreduce.reduce.shuffle.merge.percent" ["mapred.job.shuffle.merge.percent"] = ""
            "How full that gets before a merge";
        NoEffect "mapreduce.reduce.input.buffer.percent" ["mapred.job.reduce.input.buffer.percent"] = ""
            "The share of the heap that holds data while reducing";
        NoEffect "mapreduce.reduce.merge.inmem.threshold" ["mapred.inmem.merge.threshold"] = ""
            "How many fetched outputs start a merge";
    }
    "Output" {
        Honoured "mapreduce.output.fileoutputformat.outputdir" ["mapred.output.dir"] = ""
            "The job's output folder, as with `-output`";
        Honoured "mapred.output.format.class" [] = ""
            "The output format, as with `-outputformat`";
        Honoured "mapreduce.output.lazyoutputformat.outputformat" ["mapred.lazy.output.format"] = ""
            "The output format inside `LazyOutputFormat`";
        Honoured "mapreduce.output.textoutputformat.separator" ["mapred.textoutputformat.separator"] = "\t"
            "What goes between key and value in text output";
        Honoured "mapreduce.output.fileoutputformat.compress" ["mapred.output.compress"] = "false"
            "Compress the output";
        Honoured "mapreduce.output.fileoutputformat.compress.codec" ["mapred.output.compression.codec"] = "org.apache.hadoop.io.compress.DefaultCodec"
            "The codec for that";
        Honoured "mapreduce.output.fileoutputformat.compress.type" ["mapred.output.compression.type"] = "RECORD"
            "How a SequenceFile is compressed: `NONE`, `RECORD` or `BLOCK`";
        Honoured "mapreduce.job.output.key.class" ["mapred.output.key.class"] = ""
            "The type of output keys, where the last stage is no program";
        Honoured "mapreduce.job.output.value.class" ["mapred.output.value.class"] = ""
            "The type of output values, where the last stage is no program";
        Honoured "mapreduce.fileoutputcommitter.marksuccessfuljobs" [] = "true"
            "Write `_SUCCESS` into the output folder";
        Refused "mapred.output.committer.class" [] = "org.apache.hadoop.mapred.FileOutputCommitter"
            "A Java class that commits the output";
        NoEffect "mapreduce.fileoutputcommitter.algorithm.version" [] = ""
            "How Hadoop moves task output into place";
    }
    "Streaming" {
        Honoured "stream.map.input" [] = "text"
            "How a mapper's input is framed: `text`, `keyonlytext`, `rawbytes` or `typedbytes`";
        Honoured "stream.map.output" [] = "text"
            "The same for a mapper's output";
        Honoured "stream.reduce.input" [] = "text"
            "The same for a reducer's input";
        Honoured "stream.reduce.output" [] = "text"
            "The same for a reducer's output";
        Honoured "stream.map.input.ignoreKey" [] = ""
            "Give the mapper values alone; true for `TextInputFormat` if unset";
        Honoured "stream.map.input.field.separator" [] = "\t"
            "What goes between key and value in a mapper's input";
        Honoured "stream.map.output.field.separator" [] = "\t"
            "What separates fields in a mapper's output";
        Honoured "stream.num.map.output.key.fields" [] = "1"
            "How many of those fields are the key";
        Honoured "stream.reduce.input.field.separator" [] = "\t"
            "What goes between key and value in a reducer's input";
        Honoured "stream.reduce.output.field.separator" [] = "\t"
            "What separates fields in a reducer's output";
        Honoured "stream.num.reduce.output.key.fields" [] = "1"
            "How many of those fields are the key";
        Honoured "stream.non.zero.exit.is.failure" [] = "true"
            "A program that exits with an error fails its task";
        Honoured "stream.stderr.reporter.prefix" [] = "reporter:"
            "What starts a counter or status line on standard error";
        Honoured "stream.addenvironment" [] = ""
            "Variables for the programs, as `A=1 B=2`, which `-cmdenv` adds to";
        Honoured "stream.jobconf.truncate.limit" [] = "-1"
            "Cut settings to this length in a program's environment; -1 leaves them whole";
        Honoured "stream.map.streamprocessor" [] = ""
            "The mapper's command, URL-encoded, as with `-mapper`";
        Honoured "stream.combine.streamprocessor" [] = ""
            "The combiner's command, URL-encoded, as with `-combiner`";
        Honoured "stream.reduce.streamprocessor" [] = ""
            "The reducer's command, URL-encoded, as with `-reducer`";
        Honoured "mapred.mapper.class" [] = ""
            "A built-in mapper class, as with `-mapper`";
        Honoured "mapred.combiner.class" [] = ""
            "A built-in combiner class, as with `-combiner`";
        Honoured "mapred.reducer.class" [] = ""
            "A built-in reducer class, as with `-reducer`";
        Honoured "stream.recordreader.class" [] = ""
            "The record reader, as with `-inputreader`";
        Honoured "stream.recordreader.begin" [] = ""
            "What starts a record of `StreamXmlRecordReader`";
        Honoured "stream.recordreader.end" [] = ""
            "What ends one";
        Refused "stream.recordreader.slowmatch" [] = "false"
            "Read those two as regular expressions, and skip CDATA";
        Refused "stream.io.identifier.resolver.class" [] = "org.apache.hadoop.streaming.io.IdentifierResolver"
            "A Java class that adds framings";
        NoEffect "stream.tmpdir" [] = ""
            "Where Hadoop builds the job's jar";
        Honoured "mapreduce.fieldsel.data.field.separator" ["mapred.data.field.separator"] = "\t"
            "What separates fields for `FieldSelectionMapReduce`";
        Honoured "mapreduce.fieldsel.map.output.key.value.fields.spec" ["map.output.key.value.fields.spec"] = ""
            "The fields that its mapper keeps, as `KEY:VALUE`";
        Honoured "mapreduce.fieldsel.reduce.output.key.value.fields.spec" ["reduce.output.key.value.fields.spec"] = ""
            "The fields that its reducer keeps";
        Honoured "mapreduce.mapper.regex" ["mapred.mapper.regex"] = ""
            "What `RegexMapper` looks for";
        Honoured "mapreduce.mapper.regexmapper..group" ["mapred.mapper.regex.group"] = ""
            "The group of each match that it emits";
        NoEffect "aggregate.max.num.unique.values" [] = ""
            "A cap for `UniqValueCount`, which Hadoop's Streaming does not apply either";
    }
    "Tasks" {
        Honoured "mapreduce.job.name" ["mapred.job.name"] = ""
            "The job's name";
        Honoured "mapreduce.job.cache.files" ["mapred.cache.files"] = ""
            "Files to copy into each task's folder, as with `-cacheFile`";
        Honoured "mapreduce.job.cache.archives" ["mapred.cache.archives"] = ""
            "Archives to unpack there, as with `-cacheArchive`";
        Honoured "tmpfiles" [] = ""
            "More such files, as with `-files`";
        Honoured "tmparchives" [] = ""
            "More such archives, as with `-archives`";
        Honoured "mapred.child.env" [] = ""
            "Variables for every task, as `A=1,B=2`";
        Honoured "mapreduce.map.env" ["mapred.map.child.env"] = ""
            "Variables for map tasks, in place of those";
        Honoured "mapreduce.reduce.env" ["mapred.reduce.child.env"] = ""
            "Variables for reduce tasks, in place of those";
        Honoured "mapred.child.ulimit" [] = ""
            "The most virtual memory for a task's program, in kilobytes";
        Honoured "mapreduce.map.ulimit" ["mapred.map.child.ulimit"] = ""
            "The same for mappers alone";
        Honoured "mapreduce.reduce.ulimit" ["mapred.reduce.child.ulimit"] = ""
            "The same for reducers alone";
        Honoured "mapreduce.map.maxattempts" ["mapred.map.max.attempts"] = "4"
            "How often a map is tried";
        Honoured "mapreduce.reduce.maxattempts" ["mapred.reduce.max.attempts"] = "4"
            "How often a reducer is tried";
        Honoured "mapreduce.map.failures.maxpercent" ["mapred.max.map.failures.percent"] = "0"
            "The percentage of maps that may fail without failing the job";
        Honoured "mapreduce.reduce.failures.maxpercent" ["mapred.max.reduce.failures.percent"] = "0"
            "The same for reducers";
        Honoured "mapreduce.task.timeout" ["mapred.task.timeout"] = "600000"
            "Milliseconds that a task may go without reading, writing or reporting; 0 is for ever";
        Honoured "mapreduce.map.skip.maxrecords" ["mapred.skip.map.max.skip.records"] = "0"
            "How many fatal records each map may set aside under `_skipped/`";
        Honoured "mapreduce.reduce.skip.maxgroups" ["mapred.skip.reduce.max.skip.groups"] = "0"
            "How many fatal keys each reducer may set aside there, with their records";
        Refused "mapreduce.job.skip.outdir" ["mapred.skip.out.dir"] = ""
            "Another folder for what is set aside";
        NoEffect "mapreduce.task.skip.start.attempts" ["mapred.skip.attempts.to.start.skipping"] = ""
            "Failed attempts before records are dropped";
        NoEffect "mapreduce.map.skip.proc-count.auto-incr" ["mapred.skip.map.auto.incr.proc.count"] = ""
            "Whether Hadoop counts a mapper's records for that";
        NoEffect "mapreduce.reduce.skip.proc-count.auto-incr" ["mapred.skip.reduce.auto.incr.proc.count"] = ""
            "Whether Hadoop counts a reducer's keys for that";
        NoEffect "mapreduce.map.debug.script" ["mapred.map.task.debug.script"] = ""
            "A script for Hadoop to run after a map fails";
        NoEffect "mapreduce.reduce.debug.script" ["mapred.reduce.task.debug.script"] = ""
            "A script for Hadoop to run after a reducer fails";
        Honoured "mapreduce.map.speculative" ["mapred.map.tasks.speculative.execution"] = "true"
            "On a cluster, start a second attempt of a slow map";
        Honoured "mapreduce.reduce.speculative" ["mapred.reduce.tasks.speculative.execution"] = "true"
            "On a cluster, start a second attempt of a slow reducer";
        NoEffect "mapreduce.task.files.preserve.failedtasks" ["keep.failed.task.files"] = ""
            "Keep the folders of failed tasks";
        NoEffect "mapreduce.job.counters.max" ["mapreduce.job.counters.limit"] = ""
            "The most counters in a job";
        NoEffect "mapred.create.symlink" [] = ""
            "Link shipped files into the task's folder, which always happens";
    }
    "Java classes" {
        Refused "mapreduce.job.map.class" ["mapreduce.map.class"] = ""
            "The mapper of a job on Hadoop's newer Java API";
        Refused "mapreduce.job.combine.class" ["mapreduce.combine.class"] = ""
            "The combiner of a job on Hadoop's newer Java API";
        Refused "mapreduce.job.reduce.class" ["mapreduce.reduce.class"] = ""
            "The reducer of a job on Hadoop's newer Java API";
        Refused "mapreduce.job.partitioner.class" ["mapreduce.partitioner.class"] = ""
            "The partitioner of a job on Hadoop's newer Java API";
        Refused "mapreduce.job.inputformat.class" ["mapreduce.inputformat.class"] = ""
            "The input format of a job on Hadoop's newer Java API";
        Refused "mapreduce.job.outputformat.class" ["mapreduce.outputformat.class"] = ""
            "The output format of a job on Hadoop's newer Java API";
    }
    "What a task is told" {
        Provided "mapreduce.job.id" ["mapred.job.id"] = ""
            "The job's id";
        Provided "mapreduce.job.user.name" ["user.name"] = ""
            "Who runs the job";
        Provided "mapreduce.task.id" ["mapred.tip.id"] = ""
            "The task's id";
        Provided "mapreduce.task.attempt.id" ["mapred.task.id"] = ""
            "The attempt's id";
        Provided "mapreduce.task.ismap" ["mapred.task.is.map"] = ""
            "Whether the task is a map";
        Provided "mapreduce.task.partition" ["mapred.task.partition"] = ""
            "The task's number";
        Provided "mapreduce.task.output.dir" ["mapred.work.output.dir"] = ""
            "A folder whose files are committed with the task's output";
        Provided "mapreduce.map.input.file" ["map.input.file"] = ""
            "The file that a map reads";
        Provided "mapreduce.map.input.start" ["map.input.start"] = ""
            "Where in that file its split starts";
        Provided "mapreduce.map.input.length" ["map.input.length"] = ""
            "The length of its split";
    }
    "Machines" {
        Honoured "fs.trash.interval" [] = "0"
            "Minutes for which `fs -rm` keeps files in the trash; 0 deletes at once";
        Honoured "fs.permissions.umask-mode" ["dfs.umaskmode"] = ""
            "The umask for what the file shell makes; the process's own if unset";
        Honoured "hadoop.shell.safely.delete.limit.num.files" [] = "100"
            "How many files `fs -rm -safely` deletes without asking";
        Honoured "fs.defaultFS" ["fs.default.name"] = ""
            "The file system of paths without a scheme; the embedded store if unset";
        Honoured "howdah.memory" [] = ""
            "Howdah's own memory budget, such as `2G`; a share of the machine's if unset";
        Honoured "howdah.fsync" [] = "true"
            "With `false`, a job does not wait for its local output to reach the disk";
        Honoured "howdah.slots" [] = ""
            "How many tasks run at once: one for each core if unset, or on a cluster one in each container";
        Honoured "mapreduce.framework.name" [] = ""
            "Where the job runs: `local` if unset, `yarn` or `slurm`";
        Honoured "howdah.staging.dir" [] = ""
            "A folder that all nodes share, for a job's files and its shuffle";
        Honoured "howdah.cluster.address" [] = ""
            "The `HOST` or `HOST:PORT` on which the client listens for the nodes";
        Honoured "howdah.cluster.timeout" [] = ""
            "Milliseconds of silence after which a node or the client counts as lost; 60000 if unset";
        Honoured "howdah.slurm.tasks" [] = ""
            "How many tasks a Slurm allocation has room for; what is free, up to 64, if unset";
        NoEffect "mapreduce.jobtracker.address" ["mapred.job.tracker"] = ""
            "Hadoop 1's job tracker";
        Honoured "mapreduce.job.queuename" ["mapred.job.queue.name"] = "default"
            "The job's queue or partition; on one machine every name is accepted";
        Honoured "mapreduce.job.priority" ["mapred.job.priority"] = ""
            "The job's priority in its queue";
        Honoured "mapreduce.job.running.map.limit" ["mapred.job.map.capacity"] = ""
            "The most maps that run at once";
        Honoured "mapreduce.job.running.reduce.limit" ["mapred.job.reduce.capacity"] = ""
            "The most reducers that run at once";
        NoEffect "mapreduce.job.tags" [] = ""
            "Labels to find the job by";
        Honoured "mapreduce.map.memory.mb" ["mapred.job.map.memory.mb"] = ""
            "The megabytes that a map needs on a cluster";
        Honoured "mapreduce.reduce.memory.mb" ["mapred.job.reduce.memory.mb"] = ""
            "The same for a reducer";
        Honoured "mapreduce.map.cpu.vcores" [] = ""
            "The cores that a map needs on a cluster";
        Honoured "mapreduce.reduce.cpu.vcores" [] = ""
            "The same for a reducer";
        Honoured "mapred.child.java.opts" [] = ""
            "Options for each task's JVM";
        Honoured "mapreduce.map.java.opts" ["mapred.map.child.java.opts"] = ""
            "Options for a map's JVM";
        Honoured "mapreduce.reduce.java.opts" ["mapred.reduce.child.java.opts"] = ""
            "Options for a reducer's JVM";
        NoEffect "mapreduce.job.jvm.numtasks" ["mapred.job.reuse.jvm.num.tasks"] = ""
            "How many tasks share a JVM";
        NoEffect "mapreduce.job.ubertask.enable" [] = ""
            "Run a small job in one container";
        NoEffect "mapreduce.cluster.local.dir" ["mapred.local.dir"] = ""
            "Where Hadoop's tasks keep their scratch files";
        NoEffect "hadoop.tmp.dir" [] = ""
            "Where Hadoop keeps its own data";
        Honoured "dfs.replication" [] = ""
            "How many copies HDFS keeps of each block";
        NoEffect "io.file.buffer.size" [] = ""
            "The size of Hadoop's read and write buffers";
    }
};
