# A task that is killed after it has printed its records is tried again, and none is doubled.
word_count
count
eventually test -s started/000000_0
read -r _ _ task <started/000000_0
kill -KILL "$task"
finish
said SIGKILL
same_as_local
counter Maps 'Failed map tasks'
