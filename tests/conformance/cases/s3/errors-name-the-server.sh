# A server that is down, a wrong key and a missing bucket are named, and are no empty folder.
closed_port
logged hadoop fs -D "fs.s3a.endpoint=http://127.0.0.1:$port" -D fs.s3a.retry.limit=1 -ls "$D/*"
said "127.0.0.1:$port" refused | sed "s/$port/PORT/"
AWS_SECRET_ACCESS_KEY=wrong-secret logged hadoop fs -ls "$D" && said 'Permission denied' 127.0.0.1 wrong-secret
logged hadoop fs -rm -f s3://no-such-bucket/file && said NoSuchBucket 127.0.0.1
logged hadoop fs -ls s3a://no-such-bucket/ && said NoSuchBucket
logged hadoop fs -ls s3a://id:url-secret@howdah/ && said fs.s3a url-secret
# Over HTTP a machine needs no certificates.
SSL_CERT_FILE=/dev/null SSL_CERT_DIR=$PWD logged hadoop fs -test -d s3a://howdah/
