"""Contenders on HDFS and S3. They run under scripts/with-service, and work in `$REMOTE`."""

import os
from dataclasses import replace

from .contenders import HOWDAH, LIMIT, Contender, Target, apache_shell, limit

FS = "howdah hadoop fs"
CLEAR = f'{FS} -rm -r -f -skipTrash "$REMOTE" && {FS} -mkdir -p "$REMOTE"'
_GET = f'{FS} -get "$REMOTE/data" "$OUT"'
_NAMES = """awk -F / 'NF > 1 { print $NF }' "$OUT" > names && mv names "$OUT" """


def put_input(source: str) -> str:
    """The command that makes `source` the only thing in `$REMOTE`, as `data`."""
    return f'{CLEAR} && {FS} -put {source} "$REMOTE/data"'


_PUT = put_input('"$IN"')


def _on(service: str, *contenders: Contender) -> list[Contender]:
    if os.environ.get("SERVICE_ROOT", "").startswith(service):
        return [replace(each, after=f"{each.after or ':'} && {CLEAR}") for each in contenders]
    return [replace(each, skipped=f"needs scripts/with-service {service}") for each in contenders]


def _shells(
    arguments: str, speedup: float, before: str = "", reset: str = "", after: str = ""
) -> list[Contender]:
    """One command on HDFS, in Howdah's file shell and in Apache's."""
    ours = Contender(HOWDAH, FS, f"{FS} {arguments}", Target(speedup, ("hadoop",)))
    both = (ours, apache_shell(arguments))
    return _on("hdfs", *(replace(each, before=before, reset=reset, after=after) for each in both))


def listing() -> list[Contender]:
    """Lists the input."""
    return _shells('-ls "$REMOTE/data" > "$OUT"', 30, _PUT, after=_NAMES)


def put() -> list[Contender]:
    """Stores the input."""
    return _shells('-put "file://$IN" "$REMOTE/data"', 2, reset=CLEAR, after=_GET)


def get() -> list[Contender]:
    """Fetches the input."""
    return _shells('-get "$REMOTE/data" "file://$OUT"', 2, _PUT)


def wordcount(service: str) -> list[Contender]:
    """A job on remote input can beat neither the same job on local input nor the download."""
    job = 'howdah example wordcount -D mapreduce.job.reduces=$CORES {} "$OUT"'
    target = Target(1 / 1.5, (LIMIT,), slowest=True)
    return _on(
        service,
        Contender(HOWDAH, "howdah example", job.format('"$REMOTE/data"'), target, _PUT),
        Contender(LIMIT, "the job on a local file", job.format('"$IN"')),
        limit("a plain download", f'{FS} -cat "$REMOTE/data" > /dev/null', _PUT),
    )
