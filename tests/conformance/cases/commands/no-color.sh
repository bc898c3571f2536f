# styles COMMAND...: say whether it sets a colour or a weight when it writes to a terminal.
styles() {
  TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@" >screen
  [ -s screen ] || echo "printed nothing"
  grep -q $'\e\[[0-9;]*m' screen && echo "styled: $*"
}

echo 'to be or not to be' >in.txt
put in.txt
unset NO_COLOR CLICOLOR CLICOLOR_FORCE
styles howdah --help
styles howdah run --nonsense

export NO_COLOR=1
echo "== NO_COLOR"
for verb in $(howdah --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
  styles howdah "$verb" --help
done
styles howdah run --nonsense
styles howdah run --map 'sleep 0.3; cat' in.txt
styles howdah check
styles howdah run --map 'exit 3' in.txt
styles howdah replay
styles howdah jobs
styles howdah logs
styles howdah example wordcount in.txt counts
styles howdah new shell job
styles howdah install home
styles hadoop --help
styles hadoop fs -ls "$D/in"
styles mapred streaming -input "$D/in" -output "$D/out" -mapper cat
styles mapred job -list all
