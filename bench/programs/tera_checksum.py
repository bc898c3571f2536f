#!/usr/bin/env python3
"""Prints teravalidate's report for sorted 100-byte rows: the sum of their CRC-32s."""

import sys
import zlib

rows = iter(lambda: sys.stdin.buffer.read(100), b"")
print(f"checksum\t{sum(map(zlib.crc32, rows)):x}")
