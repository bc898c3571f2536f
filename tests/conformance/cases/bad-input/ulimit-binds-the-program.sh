# mapred.child.ulimit limits the virtual memory of the program, in kilobytes.
echo row >in.txt
put in.txt
stream -D mapred.child.ulimit=500000 -input "$D/in" -output "$D/out" -mapper "bash -c 'ulimit -v'"
show
stream -D mapred.child.ulimit=500000 -input "$D/in" -output "$D/big" -mapper "python3 -c 'bytearray(1 << 30)'"
said MemoryError
