# Spellings from manuals and tutorials work, or the message says what to type.
echo '<a>x</a>' >in.txt && put in.txt
stream -input "$D/in" -output "$D/out" -inputreader 'StreamXmlRecord,begin=<a>,end=</a>' \
  -D 'stream.addenvironment=A=1 B=2' -cmdenv B=3 -mapper "sh -c 'echo \$A\$B \$(cut -f1)'"
show
mkdir tools && ln -s "$(command -v sed)" tools/snake3
PATH=$PWD/tools:$PATH stream -input "$D/in" -output "$D/none" -mapper 'snake mapper.py'
said 'write it as snake3'
stream -input "$D/in" -output "$D/none" -mapper "$PWD/in.txt"
said 'chmod +x'
