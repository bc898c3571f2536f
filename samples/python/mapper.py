#!/usr/bin/env python3
"""Print each word of the input in lower case, with a count of one."""

import re
import sys


def main() -> None:
    for line in sys.stdin:
        for word in re.findall(r"\w+", line.lower()):
            sys.stdout.write(f"{word}\t1\n")


if __name__ == "__main__":
    main()
