#!/usr/bin/env python3
"""with_duckdb.py JOB INPUT OUTPUT: does a job in DuckDB, and prints the seconds of the query."""

import sys
import time
from pathlib import Path

import duckdb

READ = "auto_detect = false, header = false, delim = '\t', quote = '', escape = ''"
WRITE = "FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '', ESCAPE ''"
JOBS = {
    "wordcount": f"""
        COPY (SELECT word, count(*)
              FROM (SELECT unnest(string_split(line, ' ')) AS word
                    FROM read_csv($source, columns = {{line: 'VARCHAR'}}, {READ}))
              GROUP BY word ORDER BY word)
        TO $output ({WRITE})""",
    "sort": f"""
        COPY (FROM read_csv($source, columns = {{key: 'VARCHAR', value: 'VARCHAR'}}, {READ})
              ORDER BY key)
        TO $output ({WRITE})""",
    "terasort": """
        COPY (FROM read_parquet($source) ORDER BY key)
        TO $output (FORMAT parquet, COMPRESSION uncompressed)""",
}

job, source, output = sys.argv[1:]
paths = {"source": f"{source}/*" if Path(source).is_dir() else source, "output": output}
database = duckdb.connect()
database.execute("SET enable_progress_bar = false")
start = time.perf_counter()
database.execute(JOBS[job], paths)
print(time.perf_counter() - start)
