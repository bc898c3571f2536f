#!/usr/bin/env python3
"""Add up the counts of each word. The input is sorted, so equal words are neighbours."""

import sys
from itertools import groupby
from operator import itemgetter


def main() -> None:
    records = (line.split("\t") for line in sys.stdin)
    for word, group in groupby(records, key=itemgetter(0)):
        total = sum(int(count) for _, count in group)
        sys.stdout.write(f"{word}\t{total}\n")


if __name__ == "__main__":
    main()
