# Lines are counted from the start of the file in any split, and the printed command fails alike.
seq 1 3000 | sed 's/^2500$/oops/' >numbers.txt
put numbers.txt
printf '#!/bin/sh\nawk -v code="$CODE" "/oops/ { exit code }"\n' >mapper.sh
reproduce() { bash -c "$(tail -n 1 job.log)"; echo "exit $?"; }
stream -D mapreduce.job.maps=4 -files mapper.sh -cmdenv CODE=9 -input "$D/in" -output "$D/out" -mapper mapper.sh
howdah replay >job.log; said numbers.txt:2500; reproduce
gzip numbers.txt
logged howdah run --map "awk '/oops/ { exit 4 }' | cat" numbers.txt.gz
howdah replay >job.log; said numbers.txt.gz:2500; reproduce
gzip -dc numbers.txt.gz | logged howdah run --map cat --combine "awk '/oops/ { exit 5 }'"
howdah replay >job.log; said '(piped input):2500'; reproduce
