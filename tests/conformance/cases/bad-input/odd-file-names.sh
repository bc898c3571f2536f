# Spaces, colons, Chinese and other marks work in the names of inputs, outputs, shipped files and the current folder.
mkdir 'a, b #1' && cd 'a, b #1' || exit
echo one >'my notes.txt'
echo two >'12:30.log'
echo three >'大象 100%.txt'
echo 'tr a-z A-Z' >'大 写.sh'
hadoop fs -mkdir -p "$D/in"
hadoop fs -put ./*.txt ./*.log "$D/in"
stream -file '大 写.sh' -input "$D/in/my notes.txt,$D/in/12:30.log" -input "$D/in/大象 100%.txt" -output "$D/结果 1:2" -mapper "sh '大 写.sh'"
show "$D/结果 1:2"
echo four >'x,y[1].txt'
howdah run --map cat --file '大 写.sh' -o '结果 1:2' 'my notes.txt' 12:30.log '大象 100%.txt' 'x,y[1].txt'
cat '结果 1:2'/part-*
