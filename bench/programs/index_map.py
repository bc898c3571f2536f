#!/usr/bin/env python3
"""An inverted index's mapper: prints each word of a numbered document with that number."""

import re
import sys

for line in sys.stdin:
    document, _, text = line.partition("\t")
    for word in re.findall("[a-z]+", text.lower()):
        print(f"{word}\t{document}")
