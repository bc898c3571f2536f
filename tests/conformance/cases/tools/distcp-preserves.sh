# -p keeps the permissions and times of files and folders.
mkdir tree && echo x >tree/file
chmod 640 tree/file && chmod 750 tree && touch -d '2020-02-03 04:05:06' tree/file tree
logged hadoop distcp -ppt "file://$PWD/tree" "$D/out"
hadoop fs -stat '%a %y' "$D/out" "$D/out/file"
