# With fs.trash.interval set, -rm moves files to the trash without overwriting, and -expunge empties it.
trash=(-D fs.trash.interval=60)
for text in first second; do
  echo $text | hadoop fs -put - /notes/file
  logged hadoop fs "${trash[@]}" -rm /notes/file
done
said "to trash at"
hadoop fs -cat '.Trash/Current/notes/file*'
logged hadoop fs "${trash[@]}" -rm -r /user
said "contains the trash"
hadoop fs "${trash[@]}" -rm -r -skipTrash /notes
hadoop fs -mkdir .Trash/200101000000 .Trash/mine
hadoop fs "${trash[@]}" -expunge
hadoop fs -ls -C .Trash | sed 's/200101000000/OLD/; s/[0-9]\{12\}/CHECKPOINT/'
hadoop fs "${trash[@]}" -expunge -immediate
hadoop fs -ls -C .Trash
