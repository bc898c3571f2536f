"""The inputs. Each is made from a fixed seed, once, and kept in a cache folder."""

import codecs
import gzip
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray

MB = 1_000_000
GB = 1_000 * MB
ROW = 100
"""Bytes in a record of the sorting races."""

Rows = NDArray[np.uint8]
Maker = Callable[[Path, int], None]
"""Writes an input of about the given number of bytes."""

_BATCH = 1_000_000
_GCIDE = Path("/usr/share/dictd/gcide.dict.dz")
_LINUX_DOC = Path("/usr/share/doc/linux-doc/Documentation")
# Letters repeat roughly as often as they do in English.
_ENGLISH = "eeeeeetttttaaaaooooiiiinnnnssshhhrrrddlluuccmwfgypbvkjxqz"
_CHINESE = "".join(map(chr, range(0x4E00, 0x4E00 + 3500)))


@dataclass(frozen=True)
class Input:
    """A file or a folder of files. Rename it when its maker's output changes."""

    name: str
    size: int
    make: Maker
    source: Path | None = None
    """The installed file that it is made from, if it is not generated."""

    def path(self, cache: Path, scale: float) -> Path:
        """Where it is kept."""
        return cache / f"scale-{scale:g}" / self.name

    def fetch(self, cache: Path, scale: float) -> Path:
        """Makes it if need be, and reads it into the page cache."""
        path = self.path(cache, scale)
        if not path.exists():
            # Made aside, so that an interrupted run leaves no short input.
            aside = path.with_name(f"{path.name}.partial")
            shutil.rmtree(aside, ignore_errors=True)
            aside.mkdir(parents=True)
            self.make(aside / self.name, int(self.size * scale))
            (aside / self.name).rename(path)
            aside.rmdir()
        for file in filter(Path.is_file, [path, *path.rglob("*")]):
            with file.open("rb") as stream:
                while stream.read(MB):
                    pass
        return path


def _random() -> Generator:
    return np.random.default_rng(2004)


def _vocabulary(count: int, alphabet: str = _ENGLISH, stretch: float = 1) -> pl.Series:
    """Distinct words, most frequent first; as in real text, those are the shortest."""
    random, longest = _random(), 16
    rarity = np.log2(np.arange(2, 2 * count))
    lengths = stretch * random.normal(1.8 + 0.36 * rarity, 0.5 + 0.07 * rarity)
    letters = np.array(list(alphabet)).view(np.uint32)
    words = random.choice(letters, (len(lengths), longest))
    words[np.arange(longest) >= lengths.clip(1)[:, None].round()] = 0
    return pl.Series(words.view(f"U{longest}").ravel()).unique(maintain_order=True).head(count)


def _zipf(words: pl.Series, hot_share: float = 0) -> Iterator[pl.Series]:
    """Endless batches of words, each about as likely as one over its rank."""
    random = _random()
    while True:
        ranks = np.exp(random.random(_BATCH) * np.log(len(words) + 1)).astype(np.uint32) - 1
        if hot_share:
            ranks[random.random(_BATCH) < hot_share] = 0
        yield words.gather(ranks)


def _write_words(path: Path, size: int, batches: Iterator[pl.Series], per_line: int = 12) -> None:
    """Writes whole lines, of `per_line` words give or take a third, up to `size` bytes."""
    random, spread = _random(), per_line // 3
    with path.open("wb") as out:
        for words in batches:
            text = np.frombuffer(bytearray(words.str.join(" ").item() + "\n", "utf-8"), np.uint8)
            gaps = np.flatnonzero(text == ord(" "))
            lengths = random.integers(-spread, spread + 1, len(gaps) // (per_line - spread))
            ends = (lengths + per_line).cumsum() - 1
            text[gaps[ends[ends < len(gaps)]]] = ord("\n")
            lines, room = text.tobytes(), size - out.tell()
            if len(lines) >= room:
                out.write(lines[: lines.index(b"\n", room - 1) + 1])
                return
            out.write(lines)


def _words_for(size: int) -> int:
    """A million distinct words for each GB."""
    return max(size // 1000, 100)


def _prose(path: Path, size: int, hot_share: float = 0) -> None:
    _write_words(path, size, _zipf(_vocabulary(_words_for(size)), hot_share))


def _chinese(path: Path, size: int) -> None:
    _write_words(path, size, _zipf(_vocabulary(_words_for(size), _CHINESE, stretch=0.4)))


def _urls(path: Path, size: int) -> None:
    prefix = "https://www.example.com/catalogue/products/department/household/items/"
    _write_words(path, size, _zipf(prefix + _vocabulary(_words_for(size))), per_line=1)


def _distinct(path: Path, size: int) -> None:
    numbers = pl.Series(_random().permutation(size // 10) + 100_000_000)
    _write_words(path, size, _batches(numbers.cast(pl.String)))


def _sorted_words(path: Path, size: int) -> None:
    words = _vocabulary(_words_for(size))
    weights = 1 / np.arange(1, len(words) + 1)
    scale = size / (weights * (words.str.len_bytes().to_numpy() + 1)).sum()
    order = words.arg_sort().to_numpy()
    repeats = np.ceil(weights * scale).astype(np.int64)[order]
    _write_words(path, size, _batches(words.gather(order.repeat(repeats))))


def _batches(words: pl.Series) -> Iterator[pl.Series]:
    return (words.slice(start, _BATCH) for start in range(0, len(words), _BATCH))


def _gzipped_prose(path: Path, size: int) -> None:
    _prose(path, size)
    path.write_bytes(gzip.compress(path.read_bytes(), compresslevel=6, mtime=0))


def _small_files(path: Path, size: int, each: int = 20_000) -> None:
    _prose(path, size)
    lines = path.read_bytes().splitlines(keepends=True)
    path.unlink()
    path.mkdir()
    count = max(size // each, 1)
    for number in range(count):
        (path / f"{number:06}.txt").write_bytes(b"".join(lines[number::count]))


def _table(path: Path, size: int) -> None:
    """A common word, a number and a rare word, with tabs between them."""
    random, count = _random(), size // 20
    words = _vocabulary(_words_for(size))
    columns = {
        "common": words.gather(random.zipf(1.2, count) % len(words)),
        "number": random.integers(-5000, 100_000, count),
        "rare": words.gather(random.integers(0, len(words), count)),
    }
    pl.DataFrame(columns).write_csv(path, include_header=False, separator="\t")


def _long_line(path: Path, size: int) -> None:
    path.write_bytes(b"key\t" + b"x" * size + b"\n")


def _ten_lines(path: Path, _size: int) -> None:
    path.write_text("".join(f"line {number} of a very small job\n" for number in range(10)))


def _text_records(path: Path, size: int) -> None:
    """A random key of ten printable bytes, a tab, a value and a line end."""
    rows = _random().integers(ord("!"), ord("~") + 1, (size // ROW, ROW), np.uint8)
    rows[:, 10], rows[:, -1] = ord("\t"), ord("\n")
    rows.tofile(path)


def _hex(rows: Rows) -> Rows:
    return np.frombuffer(rows.tobytes().hex().upper().encode(), np.uint8).reshape(len(rows), -1)


def _tera_rows(size: int, ordered: bool) -> Rows:
    """Teragen's layout: a random 10-byte key, the row's number and filler, between marks."""
    random, count = _random(), size // ROW
    marks = b"\x00\x11" + b"0" * 32 + b"\x88\x99\xaa\xbb" + b"0" * 48 + b"\xcc\xdd\xee\xff"
    rows = np.tile(np.frombuffer(bytes(10) + marks, np.uint8), (count, 1))
    keys = random.integers(0, 256, (count, 10), np.uint8)
    rows[:, :10] = np.sort(keys.view("S10"), axis=0).view(np.uint8) if ordered else keys
    rows[:, 36:44] = _hex(np.arange(count, dtype=">u4").view(np.uint8).reshape(count, 4))
    rows[:, 48:96] = _hex(random.integers(0, 256, (count, 6), np.uint8)).repeat(4, axis=1)
    return rows


def _tera(path: Path, size: int, ordered: bool = False) -> None:
    """The same rows three ways: binary for MapReduce, Parquet for tables, text for `sort`."""
    rows = _tera_rows(size, ordered)
    (path / "rows").mkdir(parents=True)
    rows.tofile(path / "rows" / "part-m-00000")
    columns = {"key": rows[:, :10], "value": rows[:, 10:]}
    pl.DataFrame(
        {
            name: part.copy().view(f"V{part.shape[1]}").ravel().tolist()
            for name, part in columns.items()
        }
    ).write_parquet(path / "rows.parquet", compression="uncompressed")
    ends = np.full((len(rows), 1), ord("\n"), np.uint8)
    np.hstack([_hex(rows[:, :10]), rows[:, 12:44], rows[:, 48:95], ends]).tofile(path / "rows.txt")


def _gcide_text(size: int) -> bytes:
    with gzip.open(_GCIDE) as text:
        return text.read(size) + text.readline()


def _gcide(path: Path, size: int) -> None:
    path.write_bytes(_gcide_text(size))


def _gcide_paragraphs(path: Path, size: int) -> None:
    """A numbered paragraph on each line: the documents of an inverted index."""
    paragraphs = enumerate(_gcide_text(size).split(b"\n\n"))
    path.write_bytes(b"".join(b"%d\t%s\n" % (n, b" ".join(p.split())) for n, p in paragraphs))


def _linux_doc(path: Path, size: int) -> None:
    path.mkdir()
    for number, page in enumerate(sorted(_LINUX_DOC.rglob("*.rst.gz"))):
        # `cat` would keep a byte-order mark, and join a file with no last line end to the next.
        text = gzip.decompress(page.read_bytes()).removeprefix(codecs.BOM_UTF8).rstrip() + b"\n"
        size -= (path / f"{number:05}-{page.stem}").write_bytes(text)
        if size <= 0:
            return


PROSE_1GB = Input("prose-1gb.txt", GB, _prose)
PROSE_200MB = Input("prose-200mb.txt", 200 * MB, _prose)
PROSE_27MB = Input("prose-27mb.txt", 27 * MB, _prose)
PROSE_GZIP = Input("prose-200mb.txt.gz", 200 * MB, _gzipped_prose)
SMALL_FILES = Input("small-files", 40 * MB, _small_files)
MANY_FILES = Input("many-files", 20 * MB, partial(_small_files, each=200))
TABLE = Input("table-100mb.tsv", 100 * MB, _table)
LONG_LINE = Input("long-line-200mb.txt", 200 * MB, _long_line)
TEN_LINES = Input("ten-lines.txt", 0, _ten_lines)
RECORDS = Input("records-1gb.txt", GB, _text_records)
TERA = Input("tera-1gb", GB, _tera)
TERA_SORTED = Input("tera-sorted-1gb", GB, partial(_tera, ordered=True))
CHINESE = Input("chinese-200mb.txt", 200 * MB, _chinese)
URLS = Input("urls-200mb.txt", 200 * MB, _urls)
DISTINCT = Input("distinct-200mb.txt", 200 * MB, _distinct)
HOT_KEY = Input("hot-key-200mb.txt", 200 * MB, partial(_prose, hot_share=0.5))
SORTED_WORDS = Input("sorted-200mb.txt", 200 * MB, _sorted_words)
GCIDE = Input("gcide.txt", 50 * MB, _gcide, _GCIDE)
GCIDE_PARAGRAPHS = Input("gcide-paragraphs.txt", 50 * MB, _gcide_paragraphs, _GCIDE)
LINUX_DOC = Input("linux-doc", 50 * MB, _linux_doc, _LINUX_DOC)
