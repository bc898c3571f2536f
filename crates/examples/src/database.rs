//! One small interface to SQLite and PostgreSQL, for `dbcount`.

use std::time::Duration;

use postgres::types::ToSql;

/// A connection, inside a transaction from the start. Without [`Database::commit`] it changes
/// nothing, so a task that fails can be tried again.
pub enum Database {
    /// A local file.
    Sqlite(rusqlite::Connection),
    /// A server.
    Postgres(Box<postgres::Client>),
}

/// What went wrong. No message holds a server's URL, as that may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The URL is for some other database.
    #[error("the database URL must start with jdbc:sqlite:, jdbc:postgresql: or postgresql:")]
    UnknownKind,
    /// SQLite refused.
    #[error("SQLite: {0}")]
    Sqlite(#[from] rusqlite::Error),
    /// PostgreSQL refused, or is out of reach.
    #[error("PostgreSQL: {0}{cause}", cause = cause(.0))]
    Postgres(#[from] postgres::Error),
}

fn cause(error: &postgres::Error) -> String {
    std::error::Error::source(error).map(|cause| format!(": {cause}")).unwrap_or_default()
}

/// A value for `$1`, `$2` and so on in a statement.
pub trait Parameter: rusqlite::ToSql + ToSql + Sync {}

impl<T: rusqlite::ToSql + ToSql + Sync> Parameter for T {}

/// `url` with the whole path of a SQLite file, since a task on a cluster starts in another folder.
pub fn anchored(url: &str) -> std::io::Result<String> {
    match url.strip_prefix("jdbc:").unwrap_or(url).strip_prefix("sqlite:") {
        Some(file) if !file.is_empty() && !file.starts_with("file:") && file != ":memory:" => {
            Ok(format!("sqlite:{}", std::path::absolute(file)?.display()))
        }
        _ => Ok(url.to_owned()),
    }
}

impl Database {
    /// Connects to `sqlite:FILE` or `postgresql://…`, with or without `jdbc:` in front.
    pub fn open(url: &str) -> Result<Database, Error> {
        let mut database = match url.strip_prefix("jdbc:").unwrap_or(url).split_once(':') {
            Some(("sqlite", file)) => Database::Sqlite(rusqlite::Connection::open(file)?),
            Some(("postgres" | "postgresql", rest)) => {
                // JDBC may name a database alone, which is then on this machine.
                let host = if rest.starts_with("//") { "" } else { "//localhost/" };
                let mut server: postgres::Config = format!("postgresql:{host}{rest}").parse()?;
                if server.get_connect_timeout().is_none() {
                    server.connect_timeout(Duration::from_secs(10));
                }
                Database::Postgres(Box::new(server.connect(postgres::NoTls)?))
            }
            _ => return Err(Error::UnknownKind),
        };
        database.run("BEGIN", &[])?;
        Ok(database)
    }

    /// Runs a statement, and returns the first column of its rows, which must be text.
    pub fn run(&mut self, sql: &str, parameters: &[&dyn Parameter]) -> Result<Vec<String>, Error> {
        match self {
            Database::Sqlite(file) => {
                let parameters = rusqlite::params_from_iter(parameters);
                let mut statement = file.prepare(sql)?;
                let rows = statement.query_map(parameters, |row| row.get(0))?;
                Ok(rows.collect::<Result<_, _>>()?)
            }
            Database::Postgres(server) => {
                let rows = server.query(sql, &for_postgres(parameters))?;
                Ok(rows.iter().map(|row| row.try_get(0)).collect::<Result<_, _>>()?)
            }
        }
    }

    /// Runs a query whose answer is one `BIGINT`.
    pub fn number(&mut self, sql: &str) -> Result<i64, Error> {
        match self {
            Database::Sqlite(file) => Ok(file.query_row(sql, [], |row| row.get(0))?),
            Database::Postgres(server) => Ok(server.query_one(sql, &[])?.try_get(0)?),
        }
    }

    /// The names of a table's columns. A table that does not exist has none.
    pub fn columns(&mut self, table: &str) -> Result<Vec<String>, Error> {
        let sql = match self {
            Database::Sqlite(_) => "SELECT name FROM pragma_table_info($1)",
            Database::Postgres(_) => {
                "SELECT attname::text FROM pg_attribute WHERE attrelid = to_regclass($1) \
                 AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
            }
        };
        self.run(sql, &[&table])
    }

    /// Makes the changes last.
    pub fn commit(&mut self) -> Result<(), Error> {
        self.run("COMMIT", &[]).map(drop)
    }
}

fn for_postgres<'a>(parameters: &[&'a dyn Parameter]) -> Vec<&'a (dyn ToSql + Sync)> {
    parameters.iter().map(|&parameter| parameter as _).collect()
}
