#!/usr/bin/env python3
"""with_polars.py JOB INPUT OUTPUT: does a job in Polars, and prints the seconds of the query."""

import sys
import time
from pathlib import Path

import polars as pl


def read(source: str, *columns: str) -> pl.LazyFrame:
    """Tab-separated text, from a file or a folder."""
    return pl.scan_csv(
        f"{source}/*" if Path(source).is_dir() else source,
        has_header=False,
        separator="\t",
        quote_char=None,
        schema=dict.fromkeys(columns, pl.String),
    )


def write(table: pl.LazyFrame, output: str) -> None:
    """Runs the query on the streaming engine, into tab-separated text."""
    table.sink_csv(output, include_header=False, separator="\t", quote_style="never")


def wordcount(source: str, output: str) -> None:
    """Counts words."""
    words = read(source, "line").select(word=pl.col("line").str.split(" ")).explode("word")
    write(words.group_by("word").len().sort("word"), output)


def sort(source: str, output: str) -> None:
    """Sorts text records."""
    write(read(source, "key", "value").sort("key"), output)


def terasort(source: str, output: str) -> None:
    """Sorts binary records."""
    table = pl.scan_parquet(source).sort("key")
    table.sink_parquet(output, compression="uncompressed", statistics=False)


job = {"wordcount": wordcount, "sort": sort, "terasort": terasort}[sys.argv[1]]
start = time.perf_counter()
job(*sys.argv[2:])
print(time.perf_counter() - start)
