# The bundled examples and `howdah run` also say where a missing input really is.
echo word >only-here.txt
example wordcount only-here.txt out
said 'on the local disk' file:// -put
echo word | hadoop fs -put - only-there.txt
logged howdah run --map cat only-there.txt
said 'embedded store' hdfs:///user/
logged howdah run --map cat nowhere.txt
said hint
