# A program, script or data file that the user has and the task lacks is named with its option.
echo x >in.txt
put in.txt
printf '#!/bin/sh\ncat "stop words.txt"\n' >mapper.sh
echo the >'stop words.txt'
job() { stream "$@" -input "$D/in" -output "$D/out"; }
job -mapper mapper.sh; said '-files mapper.sh' 'Task Id'
job -mapper 'sh mapper.sh'; said '-files mapper.sh' 'Task Id'
job -files mapper.sh -mapper mapper.sh; said "-files 'stop words.txt'"
logged howdah run --file mapper.sh --map ./mapper.sh in.txt; said "--file 'stop words.txt'"
job -files mapper.sh -mapper 'cat absent.txt'; said -files
logged howdah run --map mapper.sh in.txt; said ./mapper.sh 'chmod +x mapper.sh'
