#!/usr/bin/env python3
"""An inverted index's reducer: lists the documents of each word."""

import sys
from itertools import groupby
from operator import itemgetter

for word, pairs in groupby((line.split("\t") for line in sys.stdin), itemgetter(0)):
    documents = sorted({int(document) for _, document in pairs})
    print(word, ",".join(map(str, documents)), sep="\t")
