# Only a jar that is named like Hadoop's and is missing, empty or Apache's own selects Streaming.
jar() { mkdir -p META-INF && printf 'Main-Class: %s\r\n' "$2" >META-INF/MANIFEST.MF && python3 -m zipfile -c "$1" META-INF; }
jar hadoop-streaming-apache.jar $'org.apache.hadoop.stream\r\n ing.HadoopStreaming'
jar hadoop-streaming-mine.jar com.example.Mine
: >hadoop-streaming-empty.jar
echo text >hadoop-streaming-text.jar
for name in hadoop-0.20.2-streaming hadoop-streaming-{apache,empty,mine,text} streaming; do
  hadoop jar "$name.jar" -help 2>/dev/null | grep -q -e -numReduceTasks && echo "$name: built in" || echo "$name: not"
done
