# A record that never ends is refused at the limit, within a cap on memory, and leaves nothing.
ulimit -d 1500000
truncate -s 600M zeros
logged howdah run --map 'wc -c' --maps 1 -o out zeros
said zeros 'longer than the limit of 512 MB'
echo line >in
logged howdah run --map 'cat /dev/zero' -o out in
said 'longer than the limit of 512 MB'
logged hadoop streaming -input "file://$PWD/in" -output "file://$PWD/out" -io rawbytes \
  -mapper "sh -c 'echo abc; cat /dev/zero'"
said 'longer than the limit of 512 MB'
ls -A
