# sleep runs the maps and reducers that it is asked for, gives each reducer a key for each nap, and writes nothing.
example sleep -m 3 -r 2 -mt 1 -rt 6 -recordt 2
counter 'Map output records' 'Reduce input groups' 'Reduce output records'
example sleep -r 0 -mt 0
# On YARN alone, every job uses that folder.
if [[ ${SERVICE_SCHEDULER:-} == yarn ]]; then hadoop fs -ls -C | grep -vx .howdah-staging; else hadoop fs -ls -C; fi
