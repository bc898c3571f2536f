//! From a failure to its likely fix.
//!
//! Programs say what ails them in their own words, so most causes are known by a phrase at the end
//! of standard error. What keeps a program from starting at all is caught in `howdah-streaming`.

use std::os::unix::fs::PermissionsExt;

use howdah_engine::{Cause, Exit, Failure, Job, JobId, Log, Outcome, Phase};
use howdah_history::History;
use howdah_streaming::{Command, Syntax};

use crate::Grammar;
use crate::sources;
use crate::text::quote;

const SIGKILL: i32 = 9;

/// In lower case, as are the lists below.
const NOT_FOUND: [&str; 11] = [
    "no such file",
    "not found",
    "no module named",
    "cannot find module",
    "can't locate",
    "cannot load such file",
    "cannot open",
    "can't open",
    "could not open",
    "there is no program",
    "there is no file",
];
const NO_MEMORY: [&str; 6] = [
    "memoryerror",
    "out of memory",
    "bad_alloc",
    "cannot allocate memory",
    "memory exhausted",
    "allowed memory size",
];
const NO_SPACE: [&str; 2] = ["no space left on device", "disk quota exceeded"];

/// Adds to `failure` what else is known of it, and what to do. `outcome` is the failed attempt's.
pub(crate) fn explain(
    mut failure: Failure,
    outcome: Option<&Outcome>,
    job: &Job,
    id: Option<JobId>,
    grammar: Grammar,
) -> Failure {
    let fix = match failure.cause() {
        Cause::Killed | Cause::Lost(_) | Cause::LostOutput { .. } => return failure,
        Cause::Timeout(_) => {
            let orphaned = outcome.is_some_and(|outcome| outcome.orphaned);
            failure = describe_timeout(failure, outcome, job);
            Some(timeout_fix(orphaned).to_owned())
        }
        _ => likely_fix(&failure, job, grammar),
    };
    let can_replay = job.inputs.iter().all(crate::rehearsal::is_read_by_howdah);
    let advice = match (fix, id.filter(|_| failure.attempt().is_some() && can_replay)) {
        (Some(fix), _) => format!("likely fix: {fix}"),
        (None, Some(id)) if !matches!(failure.cause(), Cause::Transient(_)) => {
            format!("next: `howdah replay {id}` finds the record that it fails on")
        }
        (None, _) => return failure,
    };
    if let Some(id) = id {
        // The web page cannot work it out later: it rests on the files that are here now.
        let _ = History::of_user().and_then(|history| history.open(id)?.set_advice(&advice));
    }
    failure.with_note(advice)
}

fn describe_timeout(mut failure: Failure, outcome: Option<&Outcome>, job: &Job) -> Failure {
    let phase = failure.attempt().map_or(Phase::Map, |attempt| attempt.task.phase);
    if let Some(command) = sources::command(job, phase) {
        failure = failure.with_note(format!("command: {}", command.line));
    }
    let mut log = Log::default();
    log.write(outcome.map_or("", |outcome| &outcome.log).as_bytes());
    match log.end().replace('\n', "\n  ") {
        end if end.is_empty() => failure,
        end => failure.with_note(format!("the end of its stderr:\n  {end}")),
    }
}

fn timeout_fix(orphaned: bool) -> &'static str {
    if orphaned {
        "the program had exited, but a background child still held its output open; end that \
         child, or start it with >/dev/null"
    } else {
        "if it is only slow, have it write reporter:status:TEXT to stderr now and then, or raise \
         mapreduce.task.timeout (milliseconds; 0 is for ever)"
    }
}

fn likely_fix(failure: &Failure, job: &Job, grammar: Grammar) -> Option<String> {
    let (said, exit) = match failure.cause() {
        Cause::Program { stderr, exit, .. } => (stderr.clone(), Some(*exit)),
        other => (other.to_string(), None),
    };
    let lower = said.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    if says(&NO_SPACE) {
        return Some(
            "a disk is full; free some space, or move the output, or the temporary files with TMPDIR"
                .to_owned(),
        );
    }
    // A shell that outlives its child reports the signal as a code.
    let was_killed = [Exit::Signal(SIGKILL), Exit::Code(128 + SIGKILL)].map(Some).contains(&exit);
    if was_killed || says(&NO_MEMORY) {
        let cause = if was_killed { "SIGKILL mostly means that the system" } else { "it" };
        return Some(format!(
            "{cause} ran out of memory; have the program hold less at a time, or run fewer tasks \
             at once with -D howdah.slots=1"
        ));
    }
    if exit.is_none() && lower.starts_with("cannot read ") && says(&[" near byte "]) {
        return Some(
            "that file is damaged, or not in the format that its name or the job says; copy it \
             again, or leave it out of the input"
                .to_owned(),
        );
    }
    if says(&["exec format error", "cannot execute binary file"]) {
        return Some("it runs a binary for another machine; compile that here".to_owned());
    }
    let command = failed_command(failure, job);
    let scripts =
        command.as_ref().map(|command| sources::scripts(job, command)).unwrap_or_default();
    saved_on_windows(&said, command.as_ref(), &scripts)
        .or_else(|| not_shipped(&said, job, grammar))
        .or_else(|| needs_a_shell(command.as_ref()?))
        .or_else(|| not_started(&command?, exit?, job))
}

/// The mapper, combiner or reducer that `failure` names.
pub(crate) fn failed_command(failure: &Failure, job: &Job) -> Option<Command> {
    let phase = failure.attempt().map_or(Phase::Map, |attempt| attempt.task.phase);
    let Cause::Program { command: line, .. } = failure.cause() else {
        return sources::command(job, phase);
    };
    let combiner = job.combiner.as_ref().and_then(Command::of);
    let reducer = Command::of(&job.reducer);
    [sources::command(job, phase), combiner, reducer]
        .into_iter()
        .flatten()
        .find(|c| c.line == *line)
}

/// Python and Perl put up with CRLF after the first line. Shells do not.
fn saved_on_windows(
    said: &str,
    command: Option<&Command>,
    scripts: &[(String, String)],
) -> Option<String> {
    let (name, text) = scripts.iter().find(|(_, text)| text.contains("\r\n"))?;
    let is_shell = |word: &str| {
        ["sh", "bash", "dash", "zsh"].contains(&word.rsplit('/').next().unwrap_or(word))
    };
    let runs_in_shell = command?.words().first().is_some_and(|word| is_shell(word))
        || text
            .lines()
            .next()?
            .strip_prefix("#!")
            .is_some_and(|line| line.split(' ').any(is_shell));
    (runs_in_shell || said.contains('\r') || said.contains("\\r")).then(|| {
        format!("{name} has CRLF line ends, as Windows saves them; `dos2unix {name}` makes them LF")
    })
}

fn not_shipped(said: &str, job: &Job, grammar: Grammar) -> Option<String> {
    let complains = |line: &&str| NOT_FOUND.iter().any(|words| line.to_lowercase().contains(words));
    let is_name = |c: char| c.is_alphanumeric() || "._-/".contains(c);
    let names = said.lines().rev().filter(complains).flat_map(|line| {
        // A file called `file` or `module` is not what "No such file" is about.
        let is_prose = |word: &&str| {
            let lower = word.to_lowercase();
            NOT_FOUND.iter().any(|phrase| phrase.split(' ').any(|part| part == lower))
        };
        let words = line.split(move |c| !is_name(c)).filter(move |word| !is_prose(word));
        // Quoted names may hold spaces. Python names a script by its path in the task's folder.
        let quoted = line.split(['\'', '"']).skip(1).step_by(2);
        quoted.chain(words).map(|name| match name.split_once("/attempt_") {
            Some((_, in_task)) => in_task.split_once('/').map_or(name, |(_, name)| name),
            None => name,
        })
    });
    let path = names.into_iter().find_map(|name| sources::unshipped(job, name))?;
    let path = quote(&path.to_string_lossy());
    Some(format!(
        "{path} is here, but a task starts in a folder with only the shipped files; {}",
        grammar
            .pick(format!("add it to -files, as in -files {path}"), format!("add --file {path}"))
    ))
}

/// An operator of the shell's, outside of quotes, in a command that no shell reads.
fn needs_a_shell(command: &Command) -> Option<String> {
    let is_bare = |sign: &&str| {
        command.words().contains(sign) && command.line.split(' ').any(|word| word == *sign)
    };
    let sign = ["|", "&&", ";", "<", ">"].into_iter().find(is_bare)?;
    (command.syntax == Syntax::Words).then(|| {
        format!(
            "no shell reads the command, so {sign} was an argument; write \"sh -c '…'\" around it"
        )
    })
}

/// A script in the user's own folder that the shell would not start.
fn not_started(command: &Command, exit: Exit, job: &Job) -> Option<String> {
    let name = *command.words().first()?;
    let file = job.work_dir.as_ref()?.join(name).metadata().ok().filter(|file| file.is_file())?;
    let chmod = (file.permissions().mode() & 0o111 == 0).then(|| format!("run `chmod +x {name}`"));
    let prefix = (!name.contains('/')).then(|| format!("write it as ./{name}"));
    let steps: Vec<_> = prefix.into_iter().chain(chmod).collect();
    (matches!(exit, Exit::Code(126 | 127)) && !steps.is_empty())
        .then(|| format!("{name} is here, but the shell cannot start it; {}", steps.join(", and ")))
}
