#!/bin/sh
# Prints each word of the input in lower case, with a count of one.

# Bytes are quicker than characters. Those beyond ASCII count as letters, and keep their case.
export LC_ALL=C
tr -cs '[:alnum:]_\200-\377' '\n' | awk 'NF { print tolower($0) "\t1" }'
