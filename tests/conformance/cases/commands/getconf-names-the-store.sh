# Scripts build paths on the default file system's URL, which is the embedded store's if none is set.
root=$(hdfs getconf -confKey fs.defaultFS)
echo word | hadoop fs -put - "$root/word.txt"
hadoop fs -cat /word.txt
hdfs getconf -confKey dfs.blocksize
