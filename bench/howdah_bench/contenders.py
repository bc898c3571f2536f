"""Who races, each as a bash command.

A command reads `$IN` and makes `$OUT`, a file or a folder of parts. It starts in an empty
folder, with `howdah` and bench/programs on its `PATH`, and `$CORES` and `$ROWS` (the number of
records in a scaled gigabyte) set.
"""

import os
import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

HOWDAH = "howdah"
PEERS = ("shell", "duckdb", "polars", "hadoop")
LIMIT = "limit"
"""Not a rival: work that no engine can avoid."""
TOOLS = (HOWDAH, *PEERS, LIMIT)

EACH_CORE = "$CORES"


@dataclass(frozen=True)
class Target:
    """What one of Howdah's rows should reach, beside the fastest of some tools."""

    speedup: float = 1
    against: tuple[str, ...] = PEERS
    slack_ms: int = 0
    peak_mb: int | None = None
    slowest: bool = False
    """It is set beside the slowest of them instead."""


@dataclass(frozen=True)
class Contender:
    """One row of a race."""

    tool: str
    label: str
    command: str
    target: Target | None = None
    before: str = ""
    """Run once and not timed, to prepare."""
    after: str = ""
    """Run once and not timed, to make `$OUT` comparable."""
    reset: str = ""
    """Run before each timed run, to undo the last."""
    times_itself: bool = False
    """It prints its own seconds, which leave out its interpreter's start-up."""
    compared: bool = True
    skipped: str | None = None
    """Why it cannot run on this machine."""


@dataclass(frozen=True)
class Programs:
    """A streaming job."""

    mapper: str
    reducer: str


def _reducers(count: str) -> str:
    return "a reducer for each core" if count == EACH_CORE else f"{count} reducer"


def howdah_run(
    job: Programs, target: Target | None, reducers: str = EACH_CORE, flags: str = "", note: str = ""
) -> Contender:
    """A streaming job through Howdah's own verb."""
    return Contender(
        HOWDAH,
        f"howdah run, {_reducers(reducers)}{note}",
        f"howdah run --map '{job.mapper}' --reduce '{job.reducer}' --reducers {reducers}"
        f'{flags} -o "$OUT" "$IN"',
        target,
    )


def _streaming_arguments(job: Programs, reducers: str) -> str:
    return (
        '-input "file://$IN" -output "file://$OUT"'
        f" -mapper '{job.mapper}' -reducer '{job.reducer}' -numReduceTasks {reducers}"
    )


def howdah_streaming(job: Programs, target: Target, reducers: str = EACH_CORE) -> Contender:
    """A streaming job through Hadoop's grammar."""
    command = f"howdah hadoop jar hadoop-streaming.jar {_streaming_arguments(job, reducers)}"
    return Contender(HOWDAH, f"howdah hadoop jar, {_reducers(reducers)}", command, target)


def howdah_example(name: str, arguments: str, target: Target, reducers: str = "") -> Contender:
    """A bundled job, with its own choice of reducers unless one is given."""
    if not reducers:
        return Contender(HOWDAH, "howdah example", f"howdah example {name} {arguments}", target)
    command = f"howdah example {name} -D mapreduce.job.reduces={reducers} {arguments}"
    return Contender(HOWDAH, f"howdah example, {_reducers(reducers)}", command, target)


def howdah_fs(arguments: str, before: str = "", after: str = "") -> Contender:
    """A command of the file shell, on the embedded store."""
    command = f"howdah hadoop fs {arguments}"
    return Contender(HOWDAH, "howdah hadoop fs", command, Target(slack_ms=15), before, after)


def shell(label: str, command: str, needs: str = "bash") -> Contender:
    """A command made of the usual tools."""
    skipped = None if shutil.which(needs) else f"{needs} is not installed"
    return Contender("shell", label, command, skipped=skipped)


def gnu_sort(source: str = '"$IN"', buffer: str = "50%") -> Contender:
    """GNU sort on every core."""
    return shell(f"sort -S {buffer}", f'{sort_command(buffer)} {source} > "$OUT"')


def sort_command(buffer: str = "50%") -> str:
    """GNU sort by bytes, on every core."""
    return f"LC_ALL=C sort --parallel=$CORES -S {buffer}"


def pipeline(job: Programs, source: str = '"$IN"') -> Contender:
    """What a streaming job means."""
    command = f'cat {source} | {job.mapper} | {sort_command()} | {job.reducer} > "$OUT"'
    return shell("shell pipeline", command)


def limit(label: str, command: str, before: str = "") -> Contender:
    """Work that no engine can avoid; its output is not an answer."""
    return Contender(LIMIT, label, command, before=before, compared=False)


def programs_alone(job: Programs) -> Contender:
    """The mapper and then the reducer on every core, with the shuffle done beforehand."""

    def on_pieces(program: str, prefix: str) -> str:
        return f"ls {prefix}-* | xargs -P $CORES -I @ sh -c '{program} < @ > /dev/null'"

    return limit(
        "the programs alone",
        f"{on_pieces(job.mapper, 'map')} && {on_pieces(job.reducer, 'reduce')}",
        before=f'split -n l/$CORES "$IN" map- && {job.mapper} < "$IN" | {sort_command()} > sorted'
        " && split -n l/$CORES sorted reduce-",
    )


def tables(job: str, source: str = '"$IN"') -> tuple[Contender, ...]:
    """DuckDB and Polars on a job of bench/programs/with_*.py."""
    return tuple(
        Contender(tool, label, f'with_{tool}.py {job} {source} "$OUT"', times_itself=True)
        for tool, label in (("duckdb", "DuckDB"), ("polars", "Polars"))
    )


def _hadoop(jar: str, main: str, arguments: str) -> Contender:
    """Hadoop's local runner on every core, with a 512 MB sort buffer for each."""
    folder = os.environ.get("HOWDAH_HADOOP_JARS")
    skipped = None
    if not folder:
        skipped = "HOWDAH_HADOOP_JARS is not set"
    elif not any(Path(folder).glob(f"{jar}*.jar")):
        skipped = f"HOWDAH_HADOOP_JARS holds no {jar} jar"
    elif not shutil.which("java"):
        skipped = "java is not installed"
    command = (
        f'java -Xmx$((CORES + 1))g -cp "$HOWDAH_HADOOP_JARS/*" org.apache.hadoop.{main}'
        ' -D hadoop.tmp.dir="$TMPDIR" -D mapreduce.jobtracker.staging.root.dir="$TMPDIR"'
        " -D mapreduce.task.io.sort.mb=512 -D mapreduce.local.map.tasks.maximum=$CORES"
        " -D mapreduce.local.reduce.tasks.maximum=$CORES"
        f" -D mapreduce.client.completion.pollinterval=50 {arguments}"
    )
    return Contender("hadoop", "Hadoop", command, skipped=skipped)


def apache_shell(arguments: str) -> Contender:
    """A command of Apache's file shell, with the service's configuration."""
    command = 'java -cp "$SERVICE_DIR/conf:$HOWDAH_HADOOP_JARS/*" org.apache.hadoop.fs.FsShell'
    return Contender("hadoop", "Apache's shell", f"{command} {arguments}")


def hadoop_streaming(job: Programs, reducers: str = EACH_CORE) -> Contender:
    """A streaming job on Hadoop."""
    arguments = _streaming_arguments(job, reducers)
    return _hadoop("hadoop-streaming", "streaming.HadoopStreaming", arguments)


def hadoop_example(name: str, arguments: str) -> Contender:
    """A bundled job on Hadoop."""
    arguments = f"-D mapreduce.job.reduces=$CORES -D mapreduce.job.maps=$CORES {arguments}"
    return _hadoop("hadoop-mapreduce-examples", f"examples.ExampleDriver {name}", arguments)


def build_jar(main: str) -> str:
    """The command that makes job.jar from a class of bench/programs."""
    source = shlex.quote(str(Path(__file__).parents[1] / "programs" / f"{main}.java"))
    return f'javac -cp "$HOWDAH_HADOOP_JARS/*" -d classes {source} && jar cf job.jar -C classes .'


def java_job(main: str, speedup: float) -> list[Contender]:
    """One jar, built from a class of bench/programs, on Howdah and on Hadoop."""
    build = build_jar(main)
    paths = '"file://$IN" "file://$OUT"'
    hadoop = _hadoop("hadoop-client-api", f"util.RunJar job.jar {main}", paths)
    howdah = Contender(
        HOWDAH,
        "howdah hadoop jar",
        f"howdah hadoop jar job.jar {main} {paths}",
        Target(speedup, ("hadoop",)),
        # The first JVM that Howdah starts on a set of jars compiles its Java side.
        before=f"{build} && howdah hadoop org.apache.hadoop.util.VersionInfo",
        skipped=hadoop.skipped,
    )
    return [howdah, replace(hadoop, before=build)]
