"""The command line of bench/run."""

import argparse
import os
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

from . import report
from .contenders import HOWDAH, TOOLS, Contender
from .features import FEATURES
from .races import RACES, Race
from .sizes import SIZES
from .track import CORES, Track, Unfinished, build_howdah, build_programs

Card = list[tuple[Race, list[Contender]]]


def _parser() -> argparse.ArgumentParser:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "howdah-bench"
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Races Howdah against its peers. Exits with 1 if a contender fails or the"
        " outputs differ; a missed target shows in the table alone.",
        epilog=f"A TOOL is one of {', '.join(TOOLS)}. --only and --without may be repeated.",
    )
    add = parser.add_argument
    add("races", nargs="*", metavar="RACE", help="a name or a glob (default: every race)")
    add("--list", action="store_true", help="list the races")
    add("--show", action="store_true", help="print the commands instead of running them")
    add("--only", action="append", choices=TOOLS, metavar="TOOL", help="run only this tool")
    add("--without", action="append", choices=TOOLS, metavar="TOOL", help="leave this tool out")
    add("--scale", type=float, default=1, help="multiplies the inputs' sizes (default: 1)")
    add("--repeats", type=int, default=3, metavar="N", help="take the best of N (default: 3)")
    add("--howdah", type=Path, metavar="PATH", help="the binary (default: build a release)")
    add("--data", type=Path, default=cache, metavar="DIR", help=f"keeps inputs (default: {cache})")
    return parser


def _choose(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Card:
    if not options.scale >= 0.001 or options.repeats < 1:
        parser.error("--scale must be at least 0.001, and --repeats at least 1")
    if options.howdah and not options.howdah.is_file():
        parser.error(f"--howdah: {options.howdah} is not a file")
    races: dict[str, Race] = {}
    for pattern in options.races or ["*"]:
        matches = {
            race.name: race for race in RACES + FEATURES + SIZES if fnmatch(race.name, pattern)
        }
        if not matches:
            parser.error(f"no race is called {pattern}; see --list")
        races |= matches
    tools = set(options.only or TOOLS) - set(options.without or ())
    card = [(race, [c for c in race.contenders if c.tool in tools]) for race in races.values()]
    return [(race, contenders) for race, contenders in card if contenders]


def _show(card: Card, options: argparse.Namespace) -> None:
    for race, contenders in card:
        print(f"## {race.name}: {race.title}")
        print(f"IN={race.input.path(options.data, options.scale)} CORES={CORES}")
        for contender in contenders:
            steps = filter(None, (contender.before, contender.command, contender.after))
            print(f"# {contender.label}", *steps, sep="\n")
        print()


def _race(card: Card, options: argparse.Namespace) -> bool:
    """Prints the table, and says whether every contender that ran gave the right answer."""
    needs_howdah = any(each.tool == HOWDAH for _, contenders in card for each in contenders)
    howdah = options.howdah or (build_howdah() if needs_howdah else None)
    table, sound = [report.HEADER], True
    with tempfile.TemporaryDirectory(prefix="howdah-bench-") as programs:
        build_programs(Path(programs), howdah)
        track = Track(options.data.resolve(), options.scale, options.repeats, Path(programs))
        try:
            for race, contenders in card:
                results = track.run(race, contenders)
                table += report.rows(race, results)
                sound &= not any(isinstance(r, Unfinished) and r.failed for r in results.values())
        finally:
            # An interrupted run still reports the races that it finished.
            print(f"Cores: {CORES}. Scale: {options.scale:g}.\n", *table, sep="\n")
    return sound


def main() -> int:
    """Returns the exit status."""
    parser = _parser()
    options = parser.parse_args()
    card = _choose(parser, options)
    if options.list:
        for race, _ in card:
            print(f"{race.name:26}{race.title}")
    elif options.show:
        _show(card, options)
    elif not _race(card, options):
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
