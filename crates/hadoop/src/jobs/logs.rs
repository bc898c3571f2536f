//! `yarn logs` and `mapred job -logs`: each attempt as a container whose one log is `stderr`.

use std::io::Write;

use howdah_history::RecordedJob;
use howdah_settings::Settings;

use super::application::parse_id;
use super::{answer, find, local_time};
use crate::{Error, Result};

pub(crate) const USAGE: &str = "\
usage: yarn logs -applicationId <application ID> [OPTIONS]
 -containerId <Container ID>   only this container's log
 -log_files <Names>            only these logs; stderr is the only one kept
 -size <Bytes>                 only the start of each log; if negative, its end";

/// YARN's first container holds the application master.
const FIRST_TASK_CONTAINER: usize = 2;

pub(crate) fn run(settings: Settings, args: &[String]) -> Result<u8> {
    answer(settings, args, |out, words| {
        let usage = || Error::Usage(USAGE.to_owned());
        let (mut application, mut container, mut size, mut wants_stderr) = (None, None, None, true);
        for option in words.chunk_by(|_, next| !is_option(next)) {
            match (option[0].trim_start_matches('-'), &option[1..]) {
                ("applicationId", &[id]) => application = Some(id.to_owned()),
                ("containerId", &[id]) => container = Some(id),
                ("size", [bytes]) => size = Some(bytes.parse().map_err(|_| usage())?),
                ("log_files" | "logFiles", names) => {
                    let mut names = names.iter().flat_map(|list| list.split(','));
                    wants_stderr = names.any(|name| matches!(name, "stderr" | "ALL" | ".*"));
                }
                // These help Hadoop to find the files.
                ("appOwner" | "nodeAddress", [_]) => {}
                ("help", []) => return Ok(writeln!(out, "{USAGE}").map(|()| 0)?),
                _ => return Err(usage()),
            }
        }
        let id = application.or_else(|| application_of(container?)).ok_or_else(usage)?;
        match find(parse_id(&id)?)? {
            Some(job) if wants_stderr => print(out, &job, container, size),
            Some(_) => Err(Error::Usage(format!("The only logs of {id} are named stderr"))),
            None => Err(Error::Usage(format!("Can not find the logs for the application: {id}"))),
        }
    })
}

fn is_option(word: &str) -> bool {
    word.starts_with('-') && word.parse::<i64>().is_err()
}

pub(super) fn application_of(container: &str) -> Option<String> {
    let digits = container.strip_prefix("container_")?.rsplitn(3, '_').nth(2)?;
    Some(format!("application_{digits}"))
}

/// Prints the logs of the attempts that have ended, or `only` that of one attempt or container.
pub(super) fn print(
    out: &mut dyn Write,
    job: &RecordedJob,
    only: Option<&str>,
    size: Option<isize>,
) -> Result<u8> {
    let (id, mut missing) = (job.id(), only);
    for (number, attempt) in (FIRST_TASK_CONTAINER..).zip(job.attempts()?) {
        let (container, name) =
            (format!("container_{}_01_{number:06}", id.digits()), attempt.id.name(id));
        let is_wanted = only.is_none_or(|only| only == container || only == name);
        let Some((ended, _)) = attempt.ended.filter(|_| is_wanted) else { continue };
        missing = None;
        let log = attempt.outcome.log.as_bytes();
        let shown = match size {
            Some(size @ ..0) => &log[log.len().saturating_add_signed(size)..],
            Some(size) => &log[..log.len().min(size.unsigned_abs())],
            None => log,
        };
        let title = format!("Container: {container} on {name}");
        let modified = local_time(id.millis + ended.as_millis() as u64, "%a %b %d %T %z %Y");
        writeln!(out, "{title}\nLogAggregationType: AGGREGATED\n{}", "=".repeat(title.len()))?;
        writeln!(out, "LogType:stderr\nLogLastModifiedTime:{modified}")?;
        writeln!(out, "LogLength:{}\nLogContents:", log.len())?;
        out.write_all(shown)?;
        writeln!(out, "\nEnd of LogType:stderr\n{}\n", "*".repeat(71))?;
    }
    missing.map_or(Ok(0), |name| Err(Error::Usage(format!("{id} has no log of {name}"))))
}
