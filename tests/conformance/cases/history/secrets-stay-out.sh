# Tasks get their secrets, and the history holds none of them and is for its owner alone.
export HOWDAH_HOME=$PWD/data
umask 000
printf 'echo "$API_TOKEN $PLAIN $*" >&2\necho "$API_TOKEN"\n[ -z "$FAIL" ]\n' >leak.sh
echo row >in.txt
put in.txt
for fail in '' yes; do
  stream -D my.db.password=hunter-one -D my.url=postgres://ann:hunter-two@db/x \
    -D mapred.child.env=A=1,DB_PASS=hunter-three -cmdenv API_TOKEN=hunter-four -cmdenv PLAIN=visible \
    -cmdenv FAIL=$fail -files leak.sh -input "$D/in" -output "$D/out$fail" \
    -mapper 'sh leak.sh --password hunter/five' 2>/dev/null
done
hadoop fs -cat "$D/out/part-00000"
grep -rl hunter data/history
howdah logs | sed -n 2p
howdah jobs -n 1 --json | grep -E '"(my\.|mapred.child.env)' | tr -d ' '
find data/history -perm /077
