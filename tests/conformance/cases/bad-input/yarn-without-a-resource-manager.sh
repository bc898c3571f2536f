# A tutorial's site files ask for YARN, and none runs. That is said at once, with the way out. It needs python3.
closed_port
mkdir conf && export HADOOP_CONF_DIR=$PWD/conf
site() { echo "<configuration><property><name>$2</name><value>$3</value></property></configuration>" >"conf/$1-site.xml"; }
site yarn yarn.resourcemanager.address "127.0.0.1:$port"
site mapred mapreduce.framework.name yarn
echo one >line && put line
stream -input "$D/in" -output "$D/out" -mapper cat
said "no ResourceManager answers at 127.0.0.1:$port" "$PWD/conf/mapred-site.xml" framework.name=local 'yarn nodemanager' |
  sed "s/$port/PORT/; s|$PWD/||"
logged yarn application -list && said 'no ResourceManager answers'
site mapred mapreduce.framework.name local
stream -input "$D/in" -output "$D/out" -mapper cat
yarn application -list -appStates ALL | grep -c SUCCEEDED
