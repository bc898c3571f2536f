# Apache's S3A reads what Howdah wrote, empty folders and a job's output too, and the reverse.
s3a() { apache -D "fs.s3a.endpoint=$AWS_ENDPOINT_URL" -D fs.s3a.path.style.access=true \
  -D fs.s3a.endpoint.region="$AWS_REGION" -D fs.s3a.access.key="$AWS_ACCESS_KEY_ID" \
  -D fs.s3a.secret.key="$AWS_SECRET_ACCESS_KEY" \
  -D fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider "$@"; }
mkdir -p tree/empty && seq 2000000 >'tree/大 象+%' && put tree
echo row | howdah run --map cat -o "$D/in/out"
s3a -get "$D/in" "file://$PWD/back" && diff -r tree back/tree && cat back/out/part-00000
s3a -put "file://$PWD/tree" "$D/theirs" && hadoop fs -get "$D/theirs" && diff -r tree theirs && echo 'we read theirs'
