//! Saves the input that a task fails on, and gives a shell command that fails the same way.

use std::fs;
use std::io::Write;
use std::path::Path;

use howdah_engine::{Cause, Control, Failure, Job, MapSplit, Phase, Program, Selection, Work};
use howdah_streaming::{Command, Syntax};

use super::Replay;
use crate::rehearsal::Rehearsal;
use crate::text::quote;
use crate::{Error, Result, sources};

/// Stands in for the user's command, and so gets the very bytes and folder that it got. It is one
/// line in both syntaxes.
const RECORDER: &str =
    r#"sh -c 'cat >"$SAVE_INPUT" && { [ -z "$SAVE_FILES" ] || cp -RL . "$SAVE_FILES"; }'"#;

impl Replay<'_> {
    pub(super) fn save(
        &self,
        selection: &Selection,
        failure: &Failure,
        out: &mut dyn Write,
    ) -> Result<()> {
        let folder = self.recorded.folder().join("replay");
        if folder.exists() {
            fs::remove_dir_all(&folder).map_err(Error::at(&folder))?;
        }
        fs::create_dir(&folder).map_err(Error::at(&folder))?;
        let (input, files) = (folder.join("input"), folder.join("files"));

        let mut job = self.plan.brief.job.clone();
        let has_own_folder = job.work_dir.is_none();
        let program = failed_program(&mut job, self.task.attempt.task.phase, failure);
        let Some(command) = Command::of(program) else {
            self.save_as_text(selection, &input)?;
            return Ok(writeln!(out, "That input is saved as text in {}", input.display())?);
        };
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let variables = vec![
            ("SAVE_INPUT".to_owned(), text(&input)),
            ("SAVE_FILES".to_owned(), if has_own_folder { text(&files) } else { String::new() }),
        ];
        *program = Command { line: RECORDER.to_owned(), variables, ..command.clone() }.program();
        job.policy.timeout = None;
        let recorder =
            Rehearsal::new(self.plan.brief.id, &job, self.plan.maps.len(), self.catalog)?;
        recorder.failure(&self.task, selection, &self.outputs).map_or(Ok(()), Err)?;

        let start = quote(&text(job.work_dir.as_ref().unwrap_or(&files)));
        let line = self.variables(&command) + &shell_line(&command, &files);
        writeln!(out, "That input is saved. To reproduce the failure:")?;
        Ok(writeln!(out, "    (cd {start} && {line}) < {}", quote(&text(&input)))?)
    }

    fn save_as_text(&self, selection: &Selection, file: &Path) -> Result<()> {
        let (mut text, control) = (Vec::new(), Control::default());
        self.rehearsal.worker.show(&self.task, selection, &self.outputs, &control, |record| {
            text.extend(record.text());
            text.push(b'\n');
            Ok(())
        })?;
        fs::write(file, text).map_err(Error::at(file))
    }

    /// `export` for the command's own variables, and for those of the job's that it mentions.
    fn variables(&self, command: &Command) -> String {
        let job = &self.plan.brief.job;
        let mut settings = job.settings.clone();
        if let Work::Map(map) = &self.task.work
            && let MapSplit::Files(split) = &map.split
            && let Some(range) = split.ranges.first()
        {
            settings.set("mapreduce.map.input.file", range.location.to_string());
        }
        let scripts = sources::scripts(job, command);
        let texts = || scripts.iter().map(|(_, text)| text).chain([&command.line]);
        let mut variables = settings.variables();
        variables.retain(|(name, _)| texts().any(|text| text.contains(name)));
        let pairs = variables.iter().chain(&command.variables);
        pairs.map(|(name, value)| format!("export {}={} && ", quote(name), quote(value))).collect()
    }
}

fn failed_program<'a>(job: &'a mut Job, phase: Phase, failure: &Failure) -> &'a mut Program {
    let is_named = |program: &Program| match (failure.cause(), Command::of(program)) {
        (Cause::Program { command: line, .. }, Some(command)) => command.line == *line,
        _ => false,
    };
    match &mut job.combiner {
        _ if phase == Phase::Reduce => &mut job.reducer,
        Some(combiner) if is_named(combiner) && !is_named(&job.mapper) => combiner,
        _ => &mut job.mapper,
    }
}

/// The command as bash must be given it. `files` holds the shipped files, which come before `PATH`.
fn shell_line(command: &Command, files: &Path) -> String {
    match command.syntax {
        // The line may end in a comment, or have a stage that fails before the last.
        Syntax::Shell if command.line.contains(['|', '#', ';', '&', '\n']) => {
            format!("bash -o pipefail -c {}", quote(&command.line))
        }
        Syntax::Shell => command.line.clone(),
        Syntax::Words => {
            let words = command.words();
            let is_shipped =
                words.first().is_some_and(|name| !name.contains('/') && files.join(name).is_file());
            let words: Vec<_> = words.into_iter().map(quote).collect();
            format!("{}{}", if is_shipped { "./" } else { "" }, words.join(" "))
        }
    }
}
