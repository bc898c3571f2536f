"""The table of races. A new race is an entry in `RACES`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from . import answers, data, remote, slurm, yarn
from .contenders import (
    EACH_CORE,
    LIMIT,
    Contender,
    Programs,
    Target,
    gnu_sort,
    hadoop_example,
    hadoop_streaming,
    howdah_example,
    howdah_fs,
    howdah_run,
    howdah_streaming,
    java_job,
    limit,
    pipeline,
    programs_alone,
    shell,
    tables,
)


@dataclass(frozen=True)
class Race:
    """One job on one input, done by each contender in turn."""

    name: str
    title: str
    input: data.Input
    contenders: Sequence[Contender]
    answer: answers.Answer = answers.lines
    on_disk: bool = False
    """Whether its spills and output are too large for a disk in memory."""


COUNT_C = Programs("count_map", "count_reduce")
COUNT_PYTHON = Programs("count_map.py", "count_reduce.py")
COUNT_FLUSHING = Programs("flush_map", "count_reduce")
INDEX = Programs("index_map.py", "index_reduce.py")
CAT = Programs("cat", "cat")
# Howdah starts no process for a bare `cat`; this spelling sends the records through pipes.
PIPED_CAT = Programs("cat -", "cat -")

SHELL = ("shell",)
AT_ONCE = Target(against=SHELL, slack_ms=15)
NEAR_A_COPY = Target(1 / 2, (LIMIT,))
IN_OUT = '"$IN" "$OUT"'
TERA_IN_OUT = '"$IN/rows" "$OUT"'
PUT = 'howdah hadoop fs -put "$IN" /input'
PATTERN = "'th[a-z]*s'"


def streaming(job: Programs, speedup: float, source: str = '"$IN"') -> list[Contender]:
    """A streaming job against its pipeline, which even one reducer must not lose to."""
    return [
        howdah_run(job, Target(speedup, SHELL)),
        howdah_run(job, Target(1, SHELL), reducers="1"),
        pipeline(job, source),
        hadoop_streaming(job),
    ]


def wordcount(target: Target) -> list[Contender]:
    """The bundled word count against the table engines."""
    return [
        howdah_example("wordcount", IN_OUT, target, EACH_CORE),
        howdah_example("wordcount", IN_OUT, target, "1"),
        *tables("wordcount"),
        hadoop_example("wordcount", IN_OUT),
    ]


def terasort(target: Target) -> list[Contender]:
    """The bundled sort against peers that each get the rows in the form that suits them."""
    return [
        howdah_example("terasort", TERA_IN_OUT, target, EACH_CORE),
        gnu_sort('"$IN/rows.txt"'),
        *tables("terasort", '"$IN/rows.parquet"'),
        hadoop_example("terasort", TERA_IN_OUT),
        limit("copying the rows", 'cp "$IN"/rows/* "$OUT"'),
    ]


# fmt: off
RACES = (
    Race("stream-c", "word count in C, 200 MB", data.PROSE_200MB, [
        *streaming(COUNT_C, 10),
        howdah_streaming(COUNT_C, Target(10, SHELL)),
        programs_alone(COUNT_C)]),
    Race("stream-python", "word count in Python, 200 MB", data.PROSE_200MB, [
        *streaming(COUNT_PYTHON, 2.4), programs_alone(COUNT_PYTHON)]),
    Race("stream-flush", "a mapper that flushes every line, 27 MB", data.PROSE_27MB, [
        *streaming(COUNT_FLUSHING, 2.5), programs_alone(COUNT_FLUSHING)]),
    Race("stream-sort", "cat to cat, 1 GB of 100-byte records", data.RECORDS, [
        howdah_run(CAT, Target(3)),
        howdah_run(PIPED_CAT, Target(), note=", `cat -`"),
        howdah_run(CAT, Target(1, SHELL), reducers="1"),
        gnu_sort(), *tables("sort"), hadoop_streaming(CAT)], answers.sorted_lines),
    Race("stream-sort-100m", "that sort in 100 MB of memory", data.RECORDS, [
        howdah_run(CAT, Target(3, peak_mb=150), flags=" --memory 100M"),
        howdah_run(PIPED_CAT, Target(peak_mb=150), flags=" --memory 100M", note=", `cat -`"),
        howdah_run(CAT, Target(1, peak_mb=150), reducers="1", flags=" --memory 100M"),
        gnu_sort(buffer="100M")], answers.sorted_lines),
    Race("ten-lines", "word count in C, ten lines", data.TEN_LINES, [
        howdah_run(COUNT_C, AT_ONCE, reducers="1"),
        howdah_streaming(COUNT_C, AT_ONCE, reducers="1"),
        pipeline(COUNT_C), hadoop_streaming(COUNT_C, reducers="1")]),

    Race("fs-cat", "print a small file", data.TEN_LINES, [
        howdah_fs('-cat /input > "$OUT"', before=PUT),
        shell("cat", 'cat "$IN" > "$OUT"')]),
    Race("fs-put", "store a small file", data.TEN_LINES, [
        howdah_fs('-put -f "$IN" /copy', after='howdah hadoop fs -cat /copy > "$OUT"'),
        shell("cp", 'cp "$IN" "$OUT"')]),
    Race("fs-ls", "list 2,000 files", data.SMALL_FILES, [
        howdah_fs("-ls /input > listing", before=PUT,
                  after="""awk -F / 'NR > 1 { print $NF }' listing > "$OUT" """),
        replace(shell("ls -l", 'ls -l "$IN" > listing'),
                after="""awk 'NR > 1 { print $NF }' listing > "$OUT" """)]),

    Race("hdfs-ls", "list one file on HDFS", data.TEN_LINES, remote.listing()),
    Race("hdfs-ls-files", "list 2,000 files on HDFS", data.SMALL_FILES, remote.listing()),
    Race("hdfs-put", "store 1 GB on HDFS", data.PROSE_1GB, remote.put(), answers.tree),
    Race("hdfs-get", "fetch 1 GB from HDFS", data.PROSE_1GB, remote.get(), answers.tree),
    Race("hdfs-put-files", "store 2,000 files", data.SMALL_FILES, remote.put(), answers.tree),
    Race("hdfs-get-files", "fetch 2,000 files", data.SMALL_FILES, remote.get(), answers.tree),
    Race("hdfs-wordcount", "1 GB of prose on HDFS", data.PROSE_1GB, remote.wordcount("hdfs")),
    Race("s3-wordcount", "1 GB of prose on S3", data.PROSE_1GB, remote.wordcount("s3")),
    Race("slurm-ten-lines", "word count on Slurm, ten lines", data.TEN_LINES, slurm.ten_lines()),
    Race("slurm-terasort", "1 GB of rows on Slurm", data.TERA, slurm.terasort(), answers.tera_rows),
    Race("yarn-ten-lines", "word count on YARN, ten lines", data.TEN_LINES, yarn.ten_lines()),
    Race("yarn-terasort", "1 GB of rows on YARN", data.TERA, yarn.terasort(), answers.tera_rows),

    Race("gcide-count", "word count in Python, Debian's dict-gcide", data.GCIDE,
         streaming(COUNT_PYTHON, 1)),
    Race("gcide-index", "inverted index in Python, Debian's dict-gcide", data.GCIDE_PARAGRAPHS,
         streaming(INDEX, 1)),
    Race("linux-doc", "word count in C, the pages of Debian's linux-doc", data.LINUX_DOC, [
        howdah_run(COUNT_C, None),
        howdah_run(COUNT_C, Target(1, SHELL), flags=" --join-files", note=", `--join-files`"),
        limit("the mapper alone, once for each file",
              """ls "$IN"/* | xargs -P $CORES -n 100"""
              """ sh -c 'for file; do count_map < "$file"; done' - > /dev/null"""),
        pipeline(COUNT_C, '"$IN"/*'), hadoop_streaming(COUNT_C)]),

    Race("wordcount", "1 GB of prose, a million distinct words", data.PROSE_1GB,
         wordcount(Target(4, peak_mb=500))),
    Race("wordcount-files", "2,000 small files", data.SMALL_FILES, wordcount(Target(4))),
    Race("wordcount-gzip", "one gzip file of 200 MB of prose", data.PROSE_GZIP,
         wordcount(Target(3, ("duckdb",)))),
    Race("wordcount-chinese", "200 MB of Chinese words", data.CHINESE, wordcount(Target())),
    Race("wordcount-urls", "200 MB of URLs with a long prefix", data.URLS, wordcount(Target())),
    Race("wordcount-distinct", "200 MB of distinct keys", data.DISTINCT, wordcount(Target())),
    Race("wordcount-hot-key", "200 MB, half of it one key", data.HOT_KEY, wordcount(Target())),
    Race("wordcount-sorted", "200 MB of words in order", data.SORTED_WORDS, wordcount(Target())),
    Race("grep", "count a pattern's matches, 1 GB of prose", data.PROSE_1GB, [
        howdah_example("grep", f"{IN_OUT} {PATTERN}", Target(1 / 1.5, SHELL)),
        shell("rg -o, counted", f"""rg -o {PATTERN} "$IN" | awk '{{ n[$0]++ }}"""
              """ END { for (text in n) print n[text] "\\t" text }' > "$OUT" """, "rg"),
        hadoop_example("grep", f"{IN_OUT} {PATTERN}")]),

    Race("java-wordcount", "word count in Java with a combiner, 200 MB", data.PROSE_200MB,
         java_job("WordCount", 6)),
    Race("java-custom-key", "a custom key and a grouping comparator, 200 MB", data.PROSE_200MB,
         java_job("LongestLines", 1)),
    Race("java-ten-lines", "word count in Java, ten lines", data.TEN_LINES,
         java_job("WordCount", 1)),

    Race("terasort", "1 GB of binary rows", data.TERA, terasort(Target(5)), answers.tera_rows),
    Race("terasort-sorted", "1 GB of binary rows, already in order", data.TERA_SORTED,
         terasort(Target()), answers.tera_rows),
    Race("teragen", "write 1 GB of rows", data.TERA, [
        howdah_example("teragen", '$ROWS "$OUT"', NEAR_A_COPY),
        hadoop_example("teragen", '$ROWS "$OUT"'),
        Contender(LIMIT, "copying the rows", 'cp "$IN"/rows/* "$OUT"')], answers.size),
    Race("teravalidate", "check 1 GB of sorted rows", data.TERA_SORTED, [
        howdah_example("teravalidate", TERA_IN_OUT, NEAR_A_COPY),
        shell("the checksum in Python", 'cat "$IN"/rows/* | tera_checksum.py > "$OUT"'),
        hadoop_example("teravalidate", TERA_IN_OUT),
        limit("copying the rows", 'cp "$IN"/rows/* "$OUT"')]),
)
# fmt: on
