# Each door lists its commands, and points to the door that has a command which it lacks.
hadoop version | head -n 1
howdah yarn version | head -n 1
hadoop | grep -cE '^  (fs|jar|streaming|version) '
logged hdfs fs -ls
said 'hadoop fs'
