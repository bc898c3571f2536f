"""Reduces an output, a file or a folder of parts, to a value that can be compared."""

import hashlib
import os
import subprocess
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from .data import ROW, Rows

Answer = Callable[[Path], Hashable]


class WrongAnswerError(Exception):
    """An output is wrong in itself, or differs from another contender's."""


def _parts(output: Path) -> list[Path]:
    return sorted(output.glob("part-*")) if output.is_dir() else [output]


def lines(output: Path) -> Hashable:
    """The lines in any order, since several reducers each hold some of the keys."""
    digest = 0
    for part in _parts(output):
        with part.open("rb") as text:
            digest += sum(map(hash, text))
    return size(output), digest


def sorted_lines(output: Path) -> Hashable:
    """The lines, which must be in order within each part."""
    for part in _parts(output):
        check = subprocess.run(["sort", "-C", part], env=os.environ | {"LC_ALL": "C"}, check=False)
        if check.returncode:
            raise WrongAnswerError(f"{part.name} is not sorted")
    return lines(output)


def in_order(output: Path) -> Hashable:
    """The bytes of the parts, one after another."""
    return size(output), hash(b"".join(part.read_bytes() for part in _parts(output)))


def tree(output: Path) -> Hashable:
    """The names and contents of a folder's files, or the content of a file."""
    digest = hashlib.sha256()
    for file in sorted(output.iterdir()) if output.is_dir() else [output]:
        with file.open("rb") as content:
            digest.update(file.name.encode() + hashlib.file_digest(content, "sha256").digest())
    return digest.digest()


def size(output: Path) -> Hashable:
    """The number of bytes, which must not be zero."""
    total = sum(part.stat().st_size for part in _parts(output))
    if not total:
        raise WrongAnswerError("the output is empty")
    return total


def tera_rows(output: Path) -> Hashable:
    """Keys and values in order, from binary parts, Parquet or the text that `sort` gets."""
    digest = hashlib.sha256()
    for rows in _tera_fields(output):
        digest.update(rows.tobytes())
    return digest.hexdigest()


def _tera_fields(output: Path) -> Iterator[Rows]:
    """Batches of the bytes that all three forms hold: key, row number and filler."""
    for part in _parts(output):
        with part.open("rb") as stream:
            if output.is_file() and stream.read(4) == b"PAR1":
                table = pl.read_parquet(part).select(pl.col("key") + pl.col("value"))
                for batch in table.iter_slices():
                    yield _binary_fields(b"".join(batch.to_series()))
                continue
            stream.seek(0)
            while block := stream.read(10_000 * ROW):
                yield _binary_fields(block) if output.is_dir() else _text_fields(block)


def _rows(block: bytes) -> Rows:
    if len(block) % ROW:
        raise WrongAnswerError("the output ends inside a row")
    return np.frombuffer(block, np.uint8).reshape(-1, ROW)


def _binary_fields(block: bytes) -> Rows:
    rows = _rows(block)
    return np.hstack([rows[:, :10], rows[:, 12:44], rows[:, 48:95]])


def _text_fields(block: bytes) -> Rows:
    rows = _rows(block)
    keys = np.frombuffer(bytes.fromhex(rows[:, :20].tobytes().decode()), np.uint8)
    return np.hstack([keys.reshape(-1, 10), rows[:, 20:-1]])
