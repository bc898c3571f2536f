"""Howdah and Hadoop's own MapReduce on one YARN cluster, that of scripts/with-service."""

import os
from dataclasses import replace
from pathlib import Path

from .contenders import HOWDAH, Contender, Target, build_jar
from .remote import CLEAR, FS, put_input

_TARGET = Target(3, ("hadoop",))
_ON_YARN = 'HADOOP_CONF_DIR="$SERVICE_CONF" howdah'
_PATHS = '"$REMOTE/data" "$REMOTE/out"'
_JARS = "SERVICE_MAPREDUCE_JARS"
# Without these, a JVM of version 17 passes YARN's default limit on virtual memory.
_JVM = "-XX:+UseSerialGC -XX:CompressedClassSpaceSize=128m -XX:ReservedCodeCacheSize=64m"


def _hadoop(main: str, arguments: str, jar: str) -> Contender:
    """Hadoop with a sort buffer that holds a split, and a client that polls often."""
    options = {
        "mapreduce.application.classpath": f"${_JARS}/*",
        "yarn.app.mapreduce.am.command-opts": f"-Xmx1024m {_JVM}",
        "mapred.child.java.opts": f"-Xmx800m {_JVM}",
        "mapreduce.task.io.sort.mb": "256",
        "mapreduce.client.completion.pollinterval": "100",
        "mapreduce.client.progressmonitor.pollinterval": "100",
        "mapreduce.jobhistory.address": "",
    }
    settings = " ".join(f'-D "{name}={value}"' for name, value in options.items())
    command = f'java -cp "$SERVICE_CONF:${_JARS}/*" org.apache.hadoop.{main} {settings} {arguments}'
    folder = os.environ.get(_JARS)
    has_jar = folder and any(Path(folder).glob(f"{jar}*.jar"))
    skipped = None if has_jar else f"{_JARS} names no folder with a {jar} jar"
    return Contender("hadoop", "Hadoop on YARN", command, skipped=skipped)


def _on_yarn(source: str, *contenders: Contender) -> list[Contender]:
    if os.environ.get("SERVICE_SCHEDULER") != "yarn":
        return [replace(each, skipped="needs scripts/with-service yarn") for each in contenders]
    return [
        replace(
            each,
            before=f"{put_input(source)} && {each.before or ':'}",
            reset=f'{FS} -rm -r -f -skipTrash "$REMOTE/out"',
            after=f'{FS} -get "$REMOTE/out" "$OUT" && {CLEAR}',
        )
        for each in contenders
    ]


def ten_lines() -> list[Contender]:
    """What it costs to run any job at all."""
    build, jar = build_jar("WordCount"), "job.jar WordCount"
    example = f"{_ON_YARN} example wordcount {_PATHS}"
    java = f"{_ON_YARN} hadoop jar {jar} {_PATHS}"
    hadoop = _hadoop(f"util.RunJar {jar}", _PATHS, "hadoop-mapreduce-client-app")
    return _on_yarn(
        '"$IN"',
        # A user's first job also brings the binary and the jars to the nodes.
        Contender(HOWDAH, "howdah example", example, _TARGET, before=example),
        Contender(HOWDAH, "howdah hadoop jar", java, _TARGET, before=f"{build} && {java}"),
        replace(hadoop, before=build),
    )


def terasort() -> list[Contender]:
    """The bundled sort, from HDFS to HDFS."""
    arguments = f"-D mapreduce.job.reduces=$CORES {_PATHS}"
    return _on_yarn(
        '"$IN/rows"',
        Contender(HOWDAH, "howdah example", f"{_ON_YARN} example terasort {arguments}", _TARGET),
        _hadoop("examples.ExampleDriver terasort", arguments, "hadoop-mapreduce-examples"),
    )
