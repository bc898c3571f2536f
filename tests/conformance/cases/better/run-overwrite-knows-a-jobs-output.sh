# --overwrite replaces MapFiles and a folder that the Finder has shown, but no shipped file and not the current folder.
echo word >in.txt
again() { logged howdah run --map cat --overwrite "$@"; }
again -o out -D mapred.output.format.class=MapFileOutputFormat in.txt
touch out/part-00000/notes
again -o out in.txt
mv out/part-00000/notes out/.DS_Store
again -o out in.txt
again -o out --file out/part-00000 in.txt
said 'holds the input'
(cd out && howdah run --map cat --overwrite -o . ../in.txt 2>../job.log)
said 'current folder'
ls -A out
