# A low limit on open files, such as macOS has, lowers the number of tasks at a time.
seq 3000 >in.txt
ulimit -n 64
howdah run --map 'sed s/q/q/' --reduce 'sed s/q/q/' --maps 40 --reducers 100 -D howdah.slots=40 in.txt | wc -l
