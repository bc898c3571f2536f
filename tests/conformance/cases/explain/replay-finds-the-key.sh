# For a reducer it is the key that is named, with its records.
seq 1 900 | awk '{ print "k" $1 % 300 "\t" ($1 == 477 ? "oops" : $1) }' >in.txt
logged howdah run --map cat --reduce "awk '/oops/ { exit 3 }'" --maps 3 --reducers 2 in.txt
howdah replay >job.log
said 'fatal key is "k177", with 3 records' oops
bash -c "$(tail -n 1 job.log)"; echo "exit $?"
