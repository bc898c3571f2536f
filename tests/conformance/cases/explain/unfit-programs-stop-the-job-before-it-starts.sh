# What is sure to keep a reducer from starting is said before any mapper has run, in both doors.
echo x >in.txt
put in.txt
printf '#!/bin/sh\r\ncat\r\n' >crlf
printf '\357\273\277#!/bin/sh\ncat\n' >marked
printf '#!/usr/bin/env no-such-language\n' >behind-env
printf '\177ELF\2\2\1\0\0\0\0\0\0\0\0\0\0\2\0\26' >mainframe
printf 'MZ\220\0\3\0' >windows.exe
chmod +x crlf marked behind-env mainframe windows.exe
try() {
  stream -files "$1" -input "$D/in" -output "$D/out" -mapper "touch $PWD/ran" -reducer "$1"
  said "$2"
  logged howdah run --map 'touch ran' --reduce "./$1 | cat" in.txt
  said "$2"
}
try crlf CRLF
try marked 'byte-order mark'
try behind-env 'interpreter no-such-language'
try mainframe 'built for s390x'
try windows.exe 'built for Windows'
[ -e ran ] || echo "no mapper ran"
