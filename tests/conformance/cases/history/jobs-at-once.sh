# Jobs that run at once each get their own answer and their own record.
for n in $(seq 12); do
  seq "$n" | howdah run -D mapreduce.job.name="$n" --map "cat; echo job $n >&2" --reduce 'wc -l' >"$n.txt" &
done
wait
cat $(seq -f %g.txt 12) | xargs
howdah jobs --json | python3 -c '
import json, subprocess, sys
jobs = json.load(sys.stdin)
for job in jobs:
    attempts = json.loads(subprocess.check_output(["howdah", "logs", "--json", job["id"]]))
    assert attempts[0]["log"] == "job " + job["name"] + "\n"
    assert job["counters"]["Map-Reduce Framework"]["Map input records"] == int(job["name"])
print(len(jobs), {job["state"] for job in jobs})'
