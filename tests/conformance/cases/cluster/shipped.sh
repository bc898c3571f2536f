# Nodes need see neither the program, the job's files nor the site's files, which a task's own
# `hadoop fs` still finds. A credential is not among a task's variables, nor in any log.
echo one >line && put line
cat >map.sh <<'END'
#!/bin/bash
cat - side
hadoop fs -cat "$D/in/line"
hdfs getconf -confKey the.site
env | grep -c hunter2
true
END
logged privately 'cp map.sh "$(command -v howdah)" private && echo two >private/side
  cp -r "$HADOOP_CONF_DIR" private/conf
  echo "<configuration><property><name>the.site</name><value>ours</value></property></configuration>" \
    >private/conf/hadoop-site.xml
  export HADOOP_CONF_DIR=$PWD/private/conf PATH=${PATH#*:}
  private/howdah hadoop jar "$STREAMING_JAR" -D fs.s3a.secret.key=hunter2 -files private/map.sh,private/side \
    -input "$D/in" -output "$D/out" -mapper map.sh -numReduceTasks 0'
hadoop fs -cat "$D/out/part*" | tr -d '\t'
grep -rl hunter2 job.log "$HOME" "$SERVICE_DIR"/*.log | wc -l
