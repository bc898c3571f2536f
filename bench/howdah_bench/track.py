"""Runs contenders under equal conditions, and measures them."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import data
from .answers import WrongAnswerError
from .contenders import HOWDAH, Contender
from .races import Race

BENCH = Path(__file__).resolve().parent.parent
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()

_PROGRAMS = BENCH / "programs"
_MEMORY_DISK = Path("/dev/shm")
# A contender is not run again once it has had this many seconds...
_ENOUGH_SECONDS = 20
# ...and one that takes milliseconds is run more often, since noise is most of its time.
_BRIEF_SECONDS, _BRIEF_FACTOR = 0.05, 10


@dataclass(frozen=True)
class Timing:
    """The time of the best run, and the peak of the largest process in any run."""

    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Unfinished:
    """Why a contender has no timing."""

    reason: str
    failed: bool


Results = dict[Contender, Timing | Unfinished]


@dataclass(frozen=True)
class Track:
    """The conditions that all races share."""

    cache: Path
    scale: float
    repeats: int
    programs: Path
    """The folder that `build_programs` filled."""

    def run(self, race: Race, contenders: Sequence[Contender]) -> Results:
        """Times the contenders, and holds each one's answer to the first peer's."""
        if all(contender.skipped for contender in contenders):
            return {each: Unfinished(each.skipped or "", failed=False) for each in contenders}
        if race.input.source and not race.input.source.exists():
            reason = f"{race.input.source} is not installed"
            return dict.fromkeys(contenders, Unfinished(reason, failed=False))
        source = race.input.fetch(self.cache, self.scale)
        results: Results = {}
        answers: dict[Hashable, str] = {}
        for contender in sorted(contenders, key=lambda each: each.tool == HOWDAH):
            if contender.skipped:
                results[contender] = Unfinished(contender.skipped, failed=False)
                continue
            print(f"{race.name}: {contender.label}", file=sys.stderr)
            try:
                timing, answer = self._measure(race, contender, source)
                if contender.compared:
                    answers.setdefault(answer, contender.label)
                    expected, author = next(iter(answers.items()))
                    if answer != expected:
                        raise WrongAnswerError(f"its output differs from that of {author}")
                results[contender] = timing
            except subprocess.CalledProcessError as error:
                print(error.stderr[-2000:], file=sys.stderr)
                results[contender] = Unfinished(f"exit status {error.returncode}", failed=True)
            except (WrongAnswerError, FileNotFoundError) as error:
                results[contender] = Unfinished(str(error), failed=True)
        return {contender: results[contender] for contender in contenders}

    def _measure(self, race: Race, contender: Contender, source: Path) -> tuple[Timing, Hashable]:
        parent = _MEMORY_DISK if _MEMORY_DISK.is_dir() and not race.on_disk else None
        with tempfile.TemporaryDirectory(prefix="howdah-bench-", dir=parent) as name:
            scratch = _Scratch(Path(name), self._environment(Path(name), source))
            scratch.bash(contender.before)
            timings = list(self._repeat(contender, scratch))
            scratch.bash(contender.after)
            answer = race.answer(scratch.output) if contender.compared else None
        seconds = min(timing.seconds for timing in timings)
        return Timing(seconds, max(timing.peak_bytes for timing in timings)), answer

    def _repeat(self, contender: Contender, scratch: _Scratch) -> Iterator[Timing]:
        spent = 0.0
        for count in range(1, self.repeats * _BRIEF_FACTOR + 1):
            timing = scratch.time(contender)
            yield timing
            spent += timing.seconds
            brief = timing.seconds < _BRIEF_SECONDS and not contender.times_itself
            if spent > _ENOUGH_SECONDS or (count >= self.repeats and not brief):
                return

    def _environment(self, scratch: Path, source: Path) -> dict[str, str]:
        """Built from nothing, so neither PYTHONUNBUFFERED nor a user's cluster reaches a race."""
        path = (self.programs, _PROGRAMS, Path(sys.executable).parent, os.environ["PATH"])
        variables = {
            "PATH": os.pathsep.join(map(str, path)),
            "LC_ALL": "C",
            "HOME": scratch,
            "TMPDIR": scratch,
            "HOWDAH_HOME": scratch / "howdah",
            "IN": source,
            "OUT": scratch / "out",
            "CORES": CORES,
            "ROWS": int(data.GB * self.scale) // data.ROW,
        }
        if jars := os.environ.get("HOWDAH_HADOOP_JARS"):
            variables["HOWDAH_HADOOP_JARS"] = Path(jars).resolve()
        if root := os.environ.get("SERVICE_ROOT"):
            variables |= {k: v for k, v in os.environ.items() if k.startswith(("SERVICE_", "AWS_"))}
            variables["REMOTE"] = f"{root}/{scratch.name}"
        return {name: str(value) for name, value in variables.items()}


@dataclass(frozen=True)
class _Scratch:
    """One contender's folder, and the environment that points into it."""

    folder: Path
    environment: dict[str, str]

    @property
    def output(self) -> Path:
        return Path(self.environment["OUT"])

    def bash(self, command: str, *wrapper: str) -> str:
        return subprocess.run(
            [*wrapper, "bash", "--norc", "-o", "pipefail", "-c", command],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=True,
        ).stdout

    def time(self, contender: Contender) -> Timing:
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.unlink(missing_ok=True)
        if contender.reset:
            self.bash(contender.reset)
        printed = self.bash(contender.command, "stopwatch", "timing")
        seconds, peak = (self.folder / "timing").read_text().split()
        return Timing(float(printed if contender.times_itself else seconds), int(peak))


def build_programs(folder: Path, howdah: Path | None) -> None:
    """Fills a folder with the compiled bench/programs and a link to Howdah."""
    for pattern, *compiler in (("*.c", "cc", "-std=gnu23"), ("*.cpp", "c++", "-std=c++23")):
        for source in _PROGRAMS.glob(pattern):
            subprocess.run(
                [*compiler, "-O2", "-Wall", "-o", folder / source.stem, source], check=True
            )
    if howdah:
        (folder / "howdah").symlink_to(howdah.resolve())


def build_howdah() -> Path:
    """Builds the release binary."""
    root = BENCH.parent
    subprocess.run(["cargo", "build", "--release", "--bin", "howdah"], cwd=root, check=True)
    return root / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "howdah"
