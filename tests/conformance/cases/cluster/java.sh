# A Java jar runs on both nodes, and gives the local run's bytes. It needs javac.
word_count
cp "$DATA/Meet.java" . && compile
logged hadoop jar job.jar Meet "${LOCAL[@]}" "$D/in" "$D/java-local"
# At most two agents fit on a node.
logged hadoop jar job.jar Meet -D mapreduce.map.memory.mb=2000 "$D/in" "$D/out"
on_both_nodes && echo "on both nodes"
same_as_local "$D/out" "$D/java-local"
