# dbcount counts a log's rows into another table of a SQLite database, and drops no table that is not its own.
sql() { python3 -c 'import sqlite3, sys; print(*sqlite3.connect("my views.db", isolation_level=None).execute(sys.argv[1]))' "$1"; }
example dbcount
[ "$(sed -n 's/^totalPageview=//p' job.log)" -eq "$(sed -n 's/^sumPageview=//p' job.log)" ] && echo "the totals agree"
ls "$TMPDIR"
for maps in 1 7; do
  example dbcount -D mapreduce.job.maps=$maps -D mapreduce.job.reduces=3 org.sqlite.JDBC 'jdbc:sqlite:my views.db'
  sql 'SELECT count(*) FROM Pageview'
  sql 'SELECT count(*) FROM (SELECT url, count(*) FROM HAccess GROUP BY url EXCEPT SELECT * FROM Pageview)'
done
sql 'ALTER TABLE Pageview ADD COLUMN mine' >/dev/null
example dbcount 'sqlite:my views.db'
said 'table Pageview'
sql 'SELECT count(*) >= 50 FROM HAccess'
example dbcount org.hsqldb.jdbc.JDBCDriver jdbc:hsqldb:mem:views
said jdbc:sqlite:
