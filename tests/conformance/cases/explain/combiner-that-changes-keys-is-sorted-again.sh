# In an ordinary run the reducers still get each key once, whatever the combiner made of it.
printf 'B\na\nA\nb\nC\nc\n' >in.txt
howdah run --map cat --combine 'tr A-Z a-z' --reduce 'uniq -c' --maps 2 --reducers 2 in.txt | tr -d ' ' | sort
