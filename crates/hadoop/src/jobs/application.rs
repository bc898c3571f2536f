//! `yarn application`.

use std::io::Write;

use howdah_engine::JobId;
use howdah_history::{RecordedJob, State};
use howdah_settings::Settings;

use super::{ABSENT, REFUSED, answer, find, finish_time, jobs_where, refuse, row, state_name};
use crate::log::Logger;
use crate::{Error, Result};

pub(crate) const USAGE: &str = "\
usage: application
 -list [-appStates <States>] [-appTypes <Types>]
 -status <Application ID>
 -kill <Application ID>...";

const TYPE: &str = "MAPREDUCE";
const STATES: &[&str] =
    &["NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING", "FINISHED", "FAILED", "KILLED"];

pub(crate) fn run(settings: Settings, args: &[String]) -> Result<u8> {
    answer(settings, args, |out, words| match *words {
        ["-status", id] => match find(parse_id(id)?)? {
            Some(job) => status(out, &job),
            None => refuse_unknown(out, id),
        },
        ["-kill", ref ids @ ..] if !ids.is_empty() => {
            // As in Hadoop, it is enough that one of them exists.
            ids.iter().try_fold(REFUSED, |best, id| Ok(best.min(kill(out, id)?)))
        }
        _ if words.contains(&"-list") => list(out, words),
        ["-help"] => Ok(writeln!(out, "{USAGE}").map(|()| 0)?),
        _ => Err(Error::Usage(USAGE.to_owned())),
    })
}

/// The job that an application id stands for.
pub(super) fn parse_id(id: &str) -> Result<JobId> {
    let job =
        id.strip_prefix("application_").and_then(|digits| format!("job_{digits}").parse().ok());
    job.ok_or_else(|| {
        Error::Usage(format!(
            "Invalid ApplicationId: {id}; those look like application_1768312800000_0001"
        ))
    })
}

fn refuse_unknown(out: &mut dyn Write, id: &str) -> Result<u8> {
    refuse(out, format_args!("Application with id '{id}' doesn't exist in RM."))
}

/// An application's state and its final state. One whose job failed has still finished.
fn states(job: &RecordedJob) -> (&'static str, &'static str) {
    match job.state() {
        State::Running => ("RUNNING", "UNDEFINED"),
        State::Succeeded | State::Failed => ("FINISHED", state_name(job)),
        State::Killed | State::Died => (state_name(job), state_name(job)),
    }
}

fn progress(job: &RecordedJob) -> String {
    let share = if job.state() == State::Running { job.share_done() } else { 1.0 };
    format!("{}%", (share * 100.0) as u32)
}

fn list(out: &mut dyn Write, words: &[&str]) -> Result<u8> {
    const WIDTHS: [usize; 9] = [30, 20, 20, 10, 10, 18, 18, 15, 35];
    #[rustfmt::skip]
    const HEADINGS: [&str; 9] = [
        "Application-Id", "Application-Name", "Application-Type", "User", "Queue", "State",
        "Final-State", "Progress", "Tracking-URL",
    ];
    let (mut wanted, mut types) = ("SUBMITTED,ACCEPTED,RUNNING".to_owned(), String::new());
    let options: Vec<_> = words.iter().copied().filter(|&word| word != "-list").collect();
    for option in options.chunks(2) {
        match *option {
            ["-appStates" | "--appStates", names] => wanted = names.to_uppercase(),
            ["-appTypes" | "--appTypes", names] => types = names.to_uppercase(),
            _ => return Err(Error::Usage(USAGE.to_owned())),
        }
    }
    let [mut wanted, types] = [&wanted, &types].map(|names| {
        names.split(',').map(str::trim).filter(|name| !name.is_empty()).collect::<Vec<_>>()
    });
    if wanted.contains(&"ALL") {
        wanted = STATES.to_vec();
    }
    if let Some(state) = wanted.iter().find(|state| !STATES.contains(state)) {
        writeln!(out, "The application state {state} is invalid.")?;
        let valid = "The valid application state can be one of the following";
        return refuse(out, format_args!("{valid}: ALL,{}", STATES.join(",")));
    }

    let is_type_wanted = types.is_empty() || types.contains(&TYPE);
    let jobs = jobs_where(|job| is_type_wanted && wanted.contains(&states(job).0))?;
    let (types, wanted) = (types.join(", "), wanted.join(", "));
    let filter = format!("application-types: [{types}], states: [{wanted}] and tags: []");
    writeln!(out, "Total number of applications ({filter}):{}", jobs.len())?;
    row(out, WIDTHS, HEADINGS)?;
    for job in &jobs {
        let (id, (state, end)) = (format!("application_{}", job.id().digits()), states(job));
        let (name, user) = (&job.header().name, &job.header().user);
        row(out, WIDTHS, [&id, name, TYPE, user, job.queue(), state, end, &progress(job), ABSENT])?;
    }
    Ok(0)
}

fn status(out: &mut dyn Write, job: &RecordedJob) -> Result<u8> {
    let (state, end) = states(job);
    writeln!(out, "Application Report : ")?;
    for (name, value) in [
        ("Application-Id", format!("application_{}", job.id().digits()).as_str()),
        ("Application-Name", &job.header().name),
        ("Application-Type", TYPE),
        ("User", &job.header().user),
        ("Queue", job.queue()),
        ("Application Priority", &job.priority()),
        ("Start-Time", &job.id().millis.to_string()),
        ("Finish-Time", &finish_time(job).unwrap_or(0).to_string()),
        ("Progress", &progress(job)),
        ("State", state),
        ("Final-State", end),
        ("Tracking-URL", ABSENT),
        ("Diagnostics", job.error().unwrap_or_default()),
    ] {
        writeln!(out, "\t{name} : {value}")?;
    }
    Ok(0)
}

fn kill(out: &mut dyn Write, id: &str) -> Result<u8> {
    let Some(job) = find(parse_id(id)?)? else { return refuse_unknown(out, id) };
    if job.state() == State::Running {
        writeln!(out, "Killing application {id}")?;
        out.flush()?;
        if job.kill()? == State::Killed {
            Logger("impl.YarnClientImpl").info(format_args!("Killed application {id}"));
            return Ok(0);
        }
    }
    writeln!(out, "Application {id} has already finished ")?;
    Ok(0)
}
