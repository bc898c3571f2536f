# Without javac or the jars, a Java job says what to run. The jars are checked before they are kept.
echo 'class Empty {}' >Empty.java && compile
(unset HOWDAH_HADOOP_JARS; logged hadoop jar job.jar Empty 2>/dev/null)
said 'howdah setup java'
JAVA_HOME='' PATH=$(dirname "$(command -v hadoop)") hadoop jar job.jar Empty 2>job.log
said 'needs a JDK' 'apt install'

jars=$HOWDAH_HADOOP_JARS
unset HOWDAH_HADOOP_JARS
howdah install hadoop >/dev/null 2>&1
api=org/apache/hadoop/hadoop-client-api/3.5.0/hadoop-client-api-3.5.0.jar
mkdir -p "mirror/${api%/*}" ~/.m2
echo "<settings><mirrors><mirror><mirrorOf>*</mirrorOf><url>file://$PWD/mirror</url></mirror></mirrors></settings>" >~/.m2/settings.xml
echo damaged >"mirror/$api"
logged howdah setup java 2>/dev/null
said 'digest is not' "mirror/$api"
find -L hadoop/share -name 'hadoop-c*' -type f | sort
cp "$jars/${api##*/}" "mirror/$api"
logged howdah setup java 2>/dev/null
said 'hadoop-client-runtime-3.5.0.jar: No such file'
find -L hadoop/share -name 'hadoop-c*' -type f | sort
