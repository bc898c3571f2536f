# A server that takes a connection and never answers is named once the time is up.
coproc python3 -c 'import socket, sys
silent = socket.create_server(("127.0.0.1", 0))
print(silent.getsockname()[1], flush=True)
sys.stdin.read()'
read -r port <&"${COPROC[0]}"
for limit in 300 1s soon; do
  logged hadoop fs -D "fs.s3a.endpoint=http://127.0.0.1:$port" -D fs.s3a.retry.limit=1 \
    -D fs.s3a.connection.timeout=$limit -ls "$D"
  said "127.0.0.1:$port" 'timed out' fs.s3a.connection.timeout | grep ^names | sed "s/$port/PORT/"
done
