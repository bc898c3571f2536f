# What web pages, slides, Windows editors and habits from the shell do to a command is named.
echo word >in.txt && put in.txt
job() { stream -input "$D/in" -output "$D/out" "$@"; }
job $'\u2013mapper' cat
said 'typographic dash'
job -mapper $'\u201ccut' $'-f1\u201d'
said 'typographic quote'
job ' -mapper' cat
said 'with a blank'
job -mapper $'cat\r'
said 'ends in CR'
job -mapper 'LC_ALL=C sort'
said '-cmdenv LC_ALL=C'
job -mapper 'cat | sort'
said 'sh -c'
