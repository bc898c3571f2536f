# Very many small files are named with the flag that gives each mapper several, and the flag works.
mkdir in
seq 1 1000 | split -l 1 -a 3 - in/
howdah run --map cat in 2>job.log >each
said '1000 small files' --join-files
howdah run --map cat --join-files in 2>job.log | cmp - each && cat job.log && echo "same answer"
howdah run --map 'wc -l' --join-files in
hadoop streaming -input "file://$PWD/in" -output "file://$PWD/out" -mapper cat -reducer 'cut -f 1' \
  -inputformat CombineTextInputFormat -D stream.map.input.ignoreKey=true 2>job.log
counter 'Launched map tasks'
head -n 2 out/part-00000 | cut -f 1
