# A task's own `hadoop fs` reads the site files and the store that its job does, however they were named.
mkdir conf
echo '<configuration><property><name>fs.defaultFS</name><value>file:///</value></property></configuration>' >conf/core-site.xml
echo on-disk >side.txt
job=(streaming -input side.txt -mapper "hadoop fs -cat '$PWD/side.txt'")
logged hadoop --config conf "${job[@]}" -output one
HADOOP_CONF_DIR=conf logged hadoop "${job[@]}" -output two
cut -f1 one/part-* two/part-*
export HOWDAH_HOME=data
echo in-store | hadoop fs -put - side.txt
stream -input side.txt -output out -mapper 'hadoop fs -cat side.txt'
hadoop fs -cat 'out/part-*' | cut -f1
