//! Counts the views of each page in a database's access log, and writes them to another table.
//!
//! It first fills the log with a made-up visit. Each map reads its own range of the rows, and the
//! reducer writes in one transaction.

use std::io::Write;
use std::num::NonZeroU32;

use howdah_api::{
    Error, Job, Out, Pipeline, Reducer, Result, Runner, Source, Task, Tasks, Values, console,
};
use serde::{Deserialize, Serialize};

use crate::database::{Database, anchored};
use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "dbcount",
    summary: "Counts page views from one table of a database into another.",
    arguments: "[[driverClass] dburl]",
    usage_code: 255,
    jobs: |jobs| jobs.with::<CountPageViews>(),
    main,
};

/// The tasks find the database under Hadoop's name for it.
const URL: &str = "mapreduce.jdbc.url";

/// The name, columns and definition of each table.
const TABLES: [(&str, &[&str], &str); 2] = [
    (
        "HAccess",
        &["url", "referrer", "time"],
        "url VARCHAR(100) NOT NULL, referrer VARCHAR(100), time BIGINT NOT NULL, \
         PRIMARY KEY (url, time)",
    ),
    ("Pageview", &["url", "pageview"], "url VARCHAR(100) PRIMARY KEY, pageview BIGINT NOT NULL"),
];

#[derive(Serialize, Deserialize)]
struct CountPageViews {
    maps: u32,
    rows_per_map: u32,
}

impl Job for CountPageViews {
    const NAME: &str = "Count Pageviews of URLs";

    fn pipeline(&self) -> Result<Pipeline> {
        let rows = i64::from(self.rows_per_map);
        let views = Tasks(self.maps).map(move |index, out| {
            let query = "SELECT url FROM HAccess ORDER BY url, time LIMIT $1 OFFSET $2";
            let urls = connect(out.task())?.run(query, &[&rows, &(rows * i64::from(index))])?;
            urls.iter().try_for_each(|url| out.emit(url, 1_i64))
        });
        let views = views.combine(|url, views, out| out.emit(url, views.sum::<Result<i64>>()?));
        Ok(views.reduce_with(|task| connect(task).map(Insert)))
    }
}

fn connect(task: Task) -> Result<Database> {
    Ok(Database::open(task.settings().get(URL).unwrap_or_default())?)
}

struct Insert(Database);

impl Reducer<String, i64> for Insert {
    type Key = ();
    type Value = ();

    fn reduce(&mut self, url: &str, views: &mut Values<i64>, _: &mut Out<(), ()>) -> Result<()> {
        // An attempt that was given up may have committed the row already.
        let insert = "INSERT INTO Pageview VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.0.run(insert, &[&url, &views.sum::<Result<i64>>()?])?;
        Ok(())
    }

    fn finish(&mut self, _: &mut Out<(), ()>) -> Result<()> {
        Ok(self.0.commit()?)
    }
}

/// Makes the tables anew and logs a visit in them. Returns the number of its page views.
fn populate(mut database: Database) -> Result<u32> {
    for (table, columns, definition) in TABLES {
        let found = database.columns(table)?;
        if !found.is_empty() && found != columns {
            let problem = format!("the database has a table {table} that dbcount did not make");
            return Err(Error::new(problem + ", and dbcount would drop it: use another database"));
        }
        database.run(&format!("DROP TABLE IF EXISTS {table}"), &[])?;
        database.run(&format!("CREATE TABLE {table} ({definition})"), &[])?;
    }
    let mut random = fastrand::Rng::with_seed(1);
    let (views, mut referrer) = (random.u32(50..100), None);
    for time in 0..i64::from(views) {
        let page = format!("/{}", random.char('a'..='j'));
        database.run("INSERT INTO HAccess VALUES ($1, $2, $3)", &[&page, &referrer, &time])?;
        // Now and then the visitor types an address, and follows no link.
        referrer = (random.u8(..100) >= 15).then_some(page);
    }
    database.commit()?;
    Ok(views)
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let scratch;
    let url = match *args {
        [] => {
            scratch = tempfile::tempdir()?;
            format!("jdbc:sqlite:{}/URLAccess", scratch.path().display())
        }
        // The URL says which driver it needs.
        [url] | [_, url] => anchored(url)?,
        _ => return Err(args::wrong_count()),
    };
    let maps = runner.settings().parse("mapreduce.job.maps")?.map_or(2, NonZeroU32::get);
    let rows = populate(Database::open(&url)?)?;
    let job = CountPageViews { maps: maps.min(rows), rows_per_map: rows.div_ceil(maps) };
    runner.job(&job).set(URL, &url).run()?;

    let mut database = Database::open(&url)?;
    let total = database.number("SELECT COUNT(*) FROM HAccess")?;
    let sum = database.number("SELECT CAST(COALESCE(SUM(pageview), 0) AS BIGINT) FROM Pageview")?;
    writeln!(console::stderr(), "totalPageview={total}\nsumPageview={sum}")?;
    if total == sum { Ok(()) } else { Err(Error::new("Evaluation was not correct!")) }
}
