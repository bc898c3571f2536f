"""Judges results against their targets, and prints them as a Markdown table."""

from collections.abc import Iterator

from .contenders import HOWDAH, Contender, Target
from .data import MB
from .races import Race
from .track import Results, Timing, Unfinished

HEADER = """\
| race | contender | seconds | peak MB | ratio | target |
| --- | --- | ---: | ---: | ---: | --- |"""


def rows(race: Race, results: Results) -> Iterator[str]:
    """A line of the table for each contender."""
    name = f"**{race.name}**: {race.title}"
    for contender, result in results.items():
        yield "| " + " | ".join([name, contender.label, *_cells(contender, result, results)]) + " |"
        name = ""


def _cells(contender: Contender, result: Timing | Unfinished, results: Results) -> list[str]:
    if isinstance(result, Unfinished):
        return ["", "", "", f"{'**failed**' if result.failed else 'skipped'}: {result.reason}"]
    seconds = result.seconds
    time = f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f}"
    measured = [time, f"{result.peak_bytes / MB:.0f}"]
    if contender.tool != HOWDAH:
        return [*measured, "", ""]
    target = contender.target
    rival = _rival(results, target or Target())
    if rival is None:
        return [*measured, "", ""]
    label, rival_seconds = rival
    verdict = _verdict(target, result, rival_seconds) if target else ""
    return [*measured, f"{rival_seconds / seconds:.2f}× {label}", verdict]


def _rival(results: Results, target: Target) -> tuple[str, float] | None:
    finishers = (
        (contender.label, result.seconds)
        for contender, result in results.items()
        if contender.tool in target.against and isinstance(result, Timing)
    )
    choose = max if target.slowest else min
    return choose(finishers, key=lambda finisher: finisher[1], default=None)


def _verdict(target: Target, timing: Timing, rival_seconds: float) -> str:
    wanted = f"within {target.slack_ms} ms" if target.slack_ms else f"{target.speedup:.2g}×"
    met = timing.seconds <= rival_seconds / target.speedup + target.slack_ms / 1000
    if target.peak_mb:
        wanted += f", under {target.peak_mb} MB"
        met = met and timing.peak_bytes < target.peak_mb * MB
    return f"{wanted}: {'met' if met else '**missed**'}"
