"""A job on the Slurm cluster of scripts/with-service, beside the same job on this machine."""

import os
from dataclasses import replace

from .contenders import HOWDAH, LIMIT, Contender, Target


def _beside_local(example: str, arguments: str, target: Target) -> list[Contender]:
    job = f'howdah example {example} --on {{}} {arguments} "$OUT"'
    on_slurm = f'SLURM_CONF="$SERVICE_DIR/slurm.conf" {job.format("slurm")}'
    both = [
        Contender(HOWDAH, "howdah example --on slurm", on_slurm, target),
        Contender(LIMIT, "the same with --on local", job.format("local")),
    ]
    if os.environ.get("SERVICE_SCHEDULER") == "slurm":
        return both
    return [replace(each, skipped="needs scripts/with-service slurm") for each in both]


def ten_lines() -> list[Contender]:
    """What it costs to run any job at all."""
    return _beside_local("wordcount", '"$IN"', Target(against=(LIMIT,), slack_ms=300))


def terasort() -> list[Contender]:
    """The bundled sort, whose shuffle now passes through files."""
    arguments = '-D mapreduce.job.reduces=$CORES "$IN/rows"'
    return _beside_local("terasort", arguments, Target(1 / 2, (LIMIT,)))
