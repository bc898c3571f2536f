# With --header every trial gets the first line, which is never taken for a bad record.
printf 'name,age\nann,3\nbob,old\ncy,5\n' >people.csv
printf 'import csv, sys\nfor row in csv.DictReader(sys.stdin):\n    print(int(row["age"]))\n' >ages.py
logged howdah run --header --map 'python3 ages.py' --reducers 0 --skip-bad-records 1 -o out people.csv
cat out/part-* out/_skipped/*
