# The latest job is the default, and a failure is kept with the log that led to it.
howdah logs 2>&1
howdah jobs --json
echo row | howdah run --map 'echo fine >&2; cat' --reduce 'echo broken >&2; exit 3' 2>/dev/null
howdah logs
howdah logs --failed | head -n 1
howdah jobs | awk 'NR > 1 { print $2 }'
mapred job -status "$(howdah jobs | grep -o 'job_[0-9_]*')" | grep -o -E 'Job state.*|exit code 3'
howdah logs job_1_0001 2>&1
