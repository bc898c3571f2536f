# A kill for memory, a full disk, a damaged input and a shell script from Windows each get advice.
echo x >in.txt
logged howdah run --map 'kill -KILL $$' in.txt; said SIGKILL memory
logged howdah run --map "python3 -c 'raise MemoryError'" in.txt; said 'ran out of memory'
logged howdah run --map 'echo "tee: f: No space left on device" >&2; exit 1' in.txt; said 'disk is full'
seq 1 20000 | gzip | head -c 9000 >cut.gz
logged howdah run --map cat cut.gz; said cut.gz 'file is damaged'
printf 'while read -r line; do\r\n  echo "$line"\r\ndone\r\n' >loop.sh
logged howdah run --map 'sh loop.sh' in.txt; said 'loop.sh has CRLF'
logged howdah run --map 'kill -SEGV $$' in.txt; said SIGSEGV 'likely fix'
