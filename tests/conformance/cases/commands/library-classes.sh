# Hadoop's small mapper and reducer classes work by name, with their own types of key and value.
lib=org.apache.hadoop.mapred.lib
printf 'b a\tb\nab  b\n' >in.txt
put in.txt
stream -input "$D/in" -output "$D/tokens" -mapper $lib.TokenCountMapper -combiner $lib.LongSumReducer -reducer $lib.LongSumReducer
show "$D/tokens"
stream -input "$D/in" -output "$D/inverse" -mapper $lib.InverseMapper
show "$D/inverse"
stream -D 'mapreduce.mapper.regex=(\w)b' -D mapred.mapper.regex.group=1 -input "$D/in" -output "$D/regex" -mapper $lib.RegexMapper -reducer cat
show "$D/regex"
stream -input "$D/in" -output "$D/text" -mapper cat -reducer $lib.LongSumReducer
said LongWritable
