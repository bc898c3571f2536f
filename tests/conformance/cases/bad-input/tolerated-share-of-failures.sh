# A job outlives as large a share of failed maps as it was told to, and their output is left out.
for name in a b c bad; do echo "$name" >"$name.txt"; done
put ./*.txt
for percent in 25 24; do
  stream -D mapreduce.map.failures.maxpercent=$percent -input "$D/in" -output "$D/$percent" \
    -mapper "awk '{ print } /bad/ { exit 1 }'"
  show "$D/$percent"
done
