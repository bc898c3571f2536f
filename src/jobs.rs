//! `howdah jobs`: past and running jobs.

use std::io::{self, BufWriter, Write};

use howdah_history::{History, RecordedJob, State};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

const EXAMPLES: &str = "Examples:
  howdah jobs -n 5
  howdah jobs --json | jq '.[0].counters'";

/// A job's name may be a whole command line.
const NAME_WIDTH: usize = 60;

/// List past and running jobs, the latest first
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Jobs {
    /// List only the latest N
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// Print a JSON array, with each job's settings and counters
    #[arg(long)]
    json: bool,
}

impl Jobs {
    pub fn execute(self) -> anyhow::Result<u8> {
        let history = History::of_user()?;
        let jobs = history.list()?.take(self.limit.unwrap_or(usize::MAX));
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            writeln!(out, "{:#}", jobs.map(|job| as_json(&job)).collect::<Value>())?;
        } else {
            writeln!(out, "{:22}  {:12}  {:19}  {:>9}  NAME", "JOB", "STATE", "STARTED", "TIME")?;
            jobs.into_iter().try_for_each(|job| write_row(&mut out, &job))?;
        }
        out.flush()?;
        Ok(0)
    }
}

fn started(job: &RecordedJob) -> Timestamp {
    Timestamp::from_millisecond(job.id().millis as i64).unwrap_or_default()
}

fn write_row(out: &mut impl Write, job: &RecordedJob) -> io::Result<()> {
    let state = match job.state() {
        State::Running => format!("running {}%", (job.share_done() * 100.0) as u32),
        state => state.to_string(),
    };
    let started = started(job).to_zoned_datetime(TimeZone::system()).strftime("%F %T").to_string();
    let time = job.elapsed().map_or("-".to_owned(), |time| format!("{:.2} s", time.as_secs_f64()));
    let name = job.header().name.replace(char::is_control, " ");
    writeln!(out, "{}  {state:12}  {started}  {time:>9}  {name:.NAME_WIDTH$}", job.id())
}

fn as_json(job: &RecordedJob) -> Value {
    let (header, (map, reduce)) = (job.header(), job.progress());
    json!({
        "id": job.id().to_string(),
        "name": header.name,
        "user": header.user,
        "state": job.state(),
        "started": started(job).to_string(),
        "started_in": header.started_in,
        "seconds": job.elapsed().map(|time| time.as_secs_f64()),
        "progress": { "map": map, "reduce": reduce },
        "maps": header.maps,
        "reducers": header.reducers,
        "inputs": header.inputs,
        "output": header.output,
        "settings": header.settings,
        "counters": job.counters().ok(),
        "error": job.error(),
    })
}
