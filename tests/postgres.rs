//! Runs the `dbcount` example against a PostgreSQL server of its own, on a loopback port.

mod support;

use std::net::TcpListener;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use support::Sandbox;
use tempfile::TempDir;

const PASSWORD: &str = "not-for-the-history";
/// The server refuses to run as root.
const NOBODY: u32 = 65534;

const SCRIPT: &str = r#"
sql() { "$PROGRAMS/psql" -XAtqc "$1" "$URL"; }
compare() {
  sql 'SELECT count(*) > 1 FROM Pageview'
  sql '(SELECT url, count(*) FROM HAccess GROUP BY url) EXCEPT TABLE Pageview'
}
example dbcount "$URL"
compare
sql 'UPDATE Pageview SET pageview = 0'
example dbcount -D mapreduce.job.maps=5 -D mapreduce.job.reduces=3 org.postgresql.Driver \
  "jdbc:postgresql://$ADDRESS/postgres?user=tester&password=$PASSWORD"
compare
grep -rlF "$PASSWORD" "$HOME" job.log

example dbcount "postgresql://tester:wrong-$PASSWORD@$ADDRESS/postgres"
said 'password authentication failed' "$PASSWORD"

sql "DROP TABLE Pageview; CREATE TABLE Pageview (mine text); INSERT INTO Pageview VALUES ('kept')"
example dbcount "$URL"
said 'table Pageview'
sql 'TABLE Pageview'
sql 'SELECT count(*) > 0 FROM HAccess'
"#;

const EXPECTED: &str = "succeeded\nt\nsucceeded\nt\n\
    failed\nnames password authentication failed\ndoes not name not-for-the-history\n\
    failed\nnames table Pageview\nkept\nt\n";

fn main() -> ExitCode {
    let trial = Trial::ignorable_test("dbcount_reads_and_writes_postgresql", dbcount);
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit_code()
}

fn dbcount() -> Result<Completion, Failed> {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let programs = versions.map(|version| version.path().join("bin"));
    let Some(programs) = programs.filter(|folder| folder.join("initdb").is_file()).max() else {
        let reason = "needs Debian's package postgresql";
        return match env::var_os("CI") {
            Some(_) => Err(reason.into()),
            None => Ok(Completion::ignored_with(reason)),
        };
    };
    let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let server = Server { programs, folder: tempfile::tempdir()? };
    server.start(address.port())?;
    let sandbox = Sandbox::new();
    let ended = support::finish(
        sandbox
            .shell(SCRIPT)
            .env("PROGRAMS", &server.programs)
            .env("ADDRESS", address.to_string())
            .env("PASSWORD", PASSWORD)
            .env("URL", format!("postgresql://tester:{PASSWORD}@{address}/postgres")),
    );
    let [printed, stderr] = [ended.stdout, ended.stderr].map(bstr::BString::from);
    assert_eq!(printed, EXPECTED, "{stderr}");
    Ok(Completion::Completed)
}

/// A server with its files in a scratch folder, which stops when this is dropped.
struct Server {
    programs: PathBuf,
    folder: TempDir,
}

impl Server {
    fn start(&self, port: u16) -> Result<(), Failed> {
        fs::write(self.folder.path().join("password"), PASSWORD)?;
        self.run("initdb", &["--no-sync", "-Ascram-sha-256", "-Utester", "--pwfile=password"])?;
        let options = format!("-h 127.0.0.1 -p {port} -k '' -F");
        self.run("pg_ctl", &["start", "--log=log", "-o", &options])
    }

    fn run(&self, program: &str, args: &[&str]) -> Result<(), Failed> {
        let mut command = Command::new(self.programs.join(program));
        command.args(args).current_dir(&self.folder).env_clear().env("PGDATA", "data");
        if rustix::process::geteuid().is_root() {
            chown(&self.folder, Some(NOBODY), Some(NOBODY))?;
            command.uid(NOBODY).gid(NOBODY);
        }
        let ended = command.output()?;
        if ended.status.success() { Ok(()) } else { Err(format!("{program}: {ended:?}").into()) }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }
}
