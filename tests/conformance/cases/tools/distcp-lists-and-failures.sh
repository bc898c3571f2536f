# -f takes sources from a list as people save one. -i goes on past a failure, and then deletes nothing.
mkdir -p tree out/blocked && echo 1 >'tree/一 file' && echo 2 >tree/blocked && echo 3 >tree/unlisted
echo 4 >out/blocked/inner && echo 5 >out/extra
put tree && hadoop fs -put out "$D/out"
printf '\xef\xbb\xbf%s\r\n\r\n%s' "$D/in/tree/一 file" "$D/in/tree/blocked" | hadoop fs -put - "$D/list"
logged hadoop distcp -f "$D/list" "$D/listed" && fetch "$D/listed" && ls got
logged hadoop distcp -f "$D/no-list" "$D/none" && said no-list
logged hadoop distcp -update "$D/in/tree/blocked" "$D/out" && said out/blocked
logged hadoop distcp -i -update "$D/in/tree" "$D/out"
counter 'Files Copied' 'Files Failed'
logged hadoop distcp -i -update -delete "$D/in/tree" "$D/out" && said 'nothing was deleted'
fetch && find got -type f | sort
