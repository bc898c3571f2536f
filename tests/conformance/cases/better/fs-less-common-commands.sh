# -concat, -moveToLocal, -cp -p, -setrep, -getfacl, -count -q, -tail -f and the commands that need a name node.
export TZ=UTC
for name in a b c; do echo $name | hadoop fs -put - /$name; done
hadoop fs -concat /a /b /c && hadoop fs -cat '/?'
hadoop fs -chmod 640 /a && hadoop fs -touch -m -t 20010203:040506 /a
hadoop fs -cp -p /a /kept && hadoop fs -stat '%a %y %Y' /kept
hadoop fs -D fs.permissions.umask-mode=077 -cp /a /private && hadoop fs -stat %a /private
hadoop fs -moveToLocal /kept moved && cat moved && ! hadoop fs -test -e /kept && echo gone
hadoop fs -setrep -w 2 /a
hadoop fs -getfacl /a | grep -v '^# [og]'
hadoop fs -count -q /a
hadoop fs -df | head -n 1 | tr -s ' '
hadoop fs -usage rmdir
logged hadoop fs -createSnapshot /
said "not supported"
mkfifo followed
hadoop fs -tail -f -s 10 /a >followed &
{ head -n 3; echo later | hadoop fs -appendToFile - /a; head -n 1; kill $!; } <followed
