"""Jobs at the sizes where time or memory could stop growing in step with the input.

Each row checks its own output, since there is no peer to compare with.
"""

from . import data
from .contenders import HOWDAH, LIMIT, Contender, Target
from .races import Race

BUDGET = "--memory 500M"
PEAK_MB = 655
"""A quarter more than that."""
# The limit is the same job on a tenth of the input.
IN_STEP = Target(1 / 15, (LIMIT,), peak_mb=PEAK_MB)
BOUNDED = Target(peak_mb=PEAK_MB)

TENFOLD = '"$IN" ' * 10
EACH_CORE = '--reducers $CORES -o "$OUT"'
PARTS = 'cat "$OUT"/part-*'
TOTAL = """awk '{ n += $NF } END { printf "%.0f\\n", n }'"""
VALUES = "$((ROWS * 10))"


def _job(flags: str, check: str, target: Target = BOUNDED, prefix: str = "") -> Contender:
    command = f"{prefix}howdah run {BUDGET} {flags}"
    return Contender(HOWDAH, "howdah run", command, target, after=check, compared=False)


def _tenfold(name: str, title: str, source: data.Input, flags: str, check: str) -> Race:
    once = f'howdah run {BUDGET} {flags} {EACH_CORE} "$IN"'
    rows = [
        _job(f"{flags} {EACH_CORE} {TENFOLD}", check, IN_STEP),
        Contender(LIMIT, "a tenth of it", once, compared=False),
    ]
    return Race(name, title, source, rows, on_disk=True)


def _single(name: str, title: str, source: data.Input, row: Contender) -> Race:
    return Race(name, title, source, [row], on_disk=True)


def _counts_words(copies: int = 1) -> str:
    words = '$(find "$IN" -type f -exec cat {} + | wc -w)'
    return f'[ "$({PARTS} | {TOTAL})" = $(({words} * {copies})) ]'


COUNT = "--map count_map --reduce count_reduce"

# fmt: off
SIZES = (
    _tenfold("size-sort", "sort 10 GB", data.RECORDS, "--map cat",
             f'[ "$({PARTS} | wc -l)" = {VALUES} ] && ls "$OUT"/part-* | xargs -P 4 -n 1 sort -c'),
    _tenfold("size-count", "count the words of 10 GB", data.PROSE_1GB, COUNT, _counts_words(10)),
    _single("size-files", "100,000 files, a process for each", data.MANY_FILES,
            _job(f'{COUNT} {EACH_CORE} "$IN"', _counts_words())),
    _single("size-reducers", "2,000 reducers with 256 open files, 1 GB", data.PROSE_1GB,
            _job(f'{COUNT} --reducers $((ROWS / 5000)) -o "$OUT" "$IN"', _counts_words(),
                 prefix="ulimit -n 256; ")),
    _single("size-key", "one key with 100 million values", data.TEN_LINES,
            _job(f'--map "yes k | paste - <(seq {VALUES}) | head -n {VALUES}"'
                 f' --reduce "cut -f 2 | cmp - <(seq {VALUES}) && echo in order" "$IN" > "$OUT"',
                 'grep -q "in order" "$OUT"')),
    _single("size-line", "one line of 200 MB", data.LONG_LINE,
            _job("""--map 'cat -' --reduce 'cat -' -o "$OUT" "$IN" """,
                 f'{PARTS} | cmp - "$IN"')),
    _single("size-stderr", "4 GB on a program's standard error", data.TEN_LINES,
            _job('--map "yes a complaint | head -c $((ROWS * 400)) >&2; cat"'
                 ' --reducers 0 "$IN" > "$OUT"', 'cmp "$OUT" "$IN"')),
)
# fmt: on
