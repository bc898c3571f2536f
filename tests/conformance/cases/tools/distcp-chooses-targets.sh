# A source keeps its name in a target that exists; with -update or -overwrite its content is merged.
mkdir -p a/empty b
echo 1 >'a/one 一' && echo 2 >b/two && echo 3 >b/'one 一'
put a b
tree() { fetch "$D/$1" && (cd got && find . -mindepth 1 | LC_ALL=C sort | paste -sd ' '); }
logged hadoop distcp "$D/in/a" "$D/new" && tree new
logged hadoop distcp "$D/in/a" "$D/new" && tree new
logged hadoop distcp -m 2 "$D/in/*" "$D/both" && tree both
logged hadoop distcp -update "$D/in/b" "$D/both" && tree both
logged hadoop distcp "$D/in/b/two" "file://$PWD/two" && cat two
logged hadoop distcp -update "$D/in/a" "$D/in/b" "$D/clash" && said duplicates
logged hadoop distcp "$D/in/a" "$D/absent" "$D/none" && said "absent doesn't exist"
logged hadoop distcp -append "$D/in/a" "$D/none" && said 'no option -append'
hadoop fs -ls -C "$D" | sed 's|.*/||'
