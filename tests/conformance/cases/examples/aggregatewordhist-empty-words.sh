# aggregatewordhist counts an empty word for an empty line and for each blank that no word precedes, except at a line's end.
printf 'oak  elm \n\n \t \n\toak\n' >trees.txt
put trees.txt
example aggregatewordhist "$D/in" "$D/out" 3 textinputformat
show
