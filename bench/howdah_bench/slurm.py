"""A job on the Slurm cluster of scripts/with-service, beside the same job on this machine."""

import os
from dataclasses import replace

from .contenders import HOWDAH, LIMIT, Contender, Target


def _beside_local(example: str, arguments: str, target: Target, *flags: str) -> list[Contender]:
    """The job on Slurm, again with each of `flags`, and on this machine."""
    job = f'SLURM_CONF="$SERVICE_DIR/slurm.conf" howdah example {example} {{}} {arguments} "$OUT"'
    ways = ["--on slurm", *(f"--on slurm {flag}" for flag in flags)]
    rows = [Contender(HOWDAH, f"howdah example {way}", job.format(way), target) for way in ways]
    rows.append(Contender(LIMIT, "the same with --on local", job.format("--on local")))
    if os.environ.get("SERVICE_SCHEDULER") == "slurm":
        return rows
    return [replace(each, skipped="needs scripts/with-service slurm") for each in rows]


def ten_lines() -> list[Contender]:
    """What it costs to run any job at all."""
    return _beside_local("wordcount", '"$IN"', Target(against=(LIMIT,), slack_ms=300))


def terasort() -> list[Contender]:
    """The bundled sort, whose shuffle now passes through files."""
    arguments = '-D mapreduce.job.reduces=$CORES "$IN/rows"'
    # On loopback there is no network for compression to spare.
    plain = "-D mapreduce.map.output.compress=false"
    return _beside_local("terasort", arguments, Target(1 / 2, (LIMIT,)), plain)
