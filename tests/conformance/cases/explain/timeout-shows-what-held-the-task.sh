# A timeout gives the command and the end of its stderr, and tells a stray child from a hang.
echo x >in.txt
printf 'echo waiting for the lock >&2\nsleep 600\n' >hang.sh
printf 'sleep 600 &\ncat\n' >stray.sh
logged howdah run -D mapreduce.task.timeout=1000 --map 'sh hang.sh' in.txt
said 'sh hang.sh' 'waiting for the lock' 'background child'
logged howdah run -D mapreduce.task.timeout=1000 --map 'sh stray.sh' in.txt
said 'background child'
