# Keys given as settings beat the variables, and reach no log, history or task.
echo row >in.txt && put in.txt
id=$AWS_ACCESS_KEY_ID secret=$AWS_SECRET_ACCESS_KEY
export AWS_ACCESS_KEY_ID=other-id AWS_SECRET_ACCESS_KEY=other-secret
keys=(-D "fs.s3a.access.key=$id" -D "fs.s3a.bucket.howdah.secret.key=$secret")
stream "${keys[@]}" -verbose -input "$D/in" -output "$D/out" -mapper env >printed
hadoop fs "${keys[@]}" -get "$D/out"
cat printed | tail -n 1 && grep -c ^mapreduce_job_id out/part-00000
grep -rlF -e "$id" -e "$secret" . "$HOME" "$TMPDIR" || echo 'nowhere'
