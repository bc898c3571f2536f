# Moves, joins and deletes that would lose data are refused, and a move takes a link but not its target.
mkdir -p tree elsewhere circle && echo kept >elsewhere/file && ln -s ../elsewhere tree/link && ln -s . circle/self
logged hadoop fs -moveFromLocal tree /tree
cat elsewhere/file && hadoop fs -cat /tree/link/file && ls -d tree 2>/dev/null
logged hadoop fs -moveFromLocal -f elsewhere/file "file://$PWD/elsewhere/file"
logged hadoop fs -appendToFile elsewhere/file "file://$PWD/elsewhere/file"
cat elsewhere/file
logged hadoop fs -put circle /circle
said "leads in a circle"
logged hadoop fs -concat /tree/link/file /tree/link/file
logged hadoop fs -mv /tree /tree/link
logged hadoop fs -rm -r -f hdfs:///
said "root directory"
logged hadoop fs -rm -r -f hdfs://
hadoop fs -cp /tree/link/file /tree/copy
hadoop fs -D hadoop.shell.safely.delete.limit.num.files=1 -rm -r -safely /tree </dev/null 2>/dev/null
hadoop fs -cat /tree/link/file
mkdir -p part/sub && echo good >part/good && ln -s nowhere part/sub/dangling
logged hadoop fs -moveFromLocal part /part
find part | LC_ALL=C sort && hadoop fs -ls -R -C /part
