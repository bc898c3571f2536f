# An interpreter in a shipped folder on a relative PATH is not taken for a missing one.
mkdir -p venv/bin
printf '#!/bin/sh\necho interpreted\n' >venv/bin/own-language
printf '#!/usr/bin/env own-language\n' >mapper
echo x >in.txt
put in.txt
stream -files venv,mapper -cmdenv "PATH=venv/bin:$PATH" -input "$D/in" -output "$D/out" -mapper mapper
hadoop fs -cat "$D/out/part-*" | cut -f1
