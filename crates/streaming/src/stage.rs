//! A command as the engine's [`Mapper`] and [`Reducer`].

use howdah_engine::{
    Cause, Context, Emitter, Exit, Input, Mapper, Records, Reducer, Result, Role, Setup, Sorted,
};
use howdah_formats::{FileRange, InputFormat};

use crate::decode::{Cut, Decoder};
use crate::feed::{Feed, Outlet, Stop};
use crate::launch::Launcher;
use crate::reporter::Reporter;
use crate::wire::{Framing, Wire};
use crate::{Command, Syntax, process, shell};

pub(crate) struct Stage {
    command: Command,
    launcher: Launcher,
    input: Wire,
    output: Wire,
    feeds_shuffle: bool,
    ignore_key: Option<bool>,
    exit_matters: bool,
    reporter_prefix: String,
}

impl Stage {
    pub fn new(setup: &Setup) -> Result<Stage> {
        let (command, settings) = (setup.program.parameters::<Command>()?, &setup.job.settings);
        let mut input = Wire::input(setup.role, settings)?;
        if command.syntax == Syntax::Shell && setup.role != Role::Mapper {
            input.separator.clear();
        }
        let ignore_key = "stream.map.input.ignoreKey";
        let reporter_prefix = settings.get("stream.stderr.reporter.prefix").unwrap_or("reporter:");
        Ok(Stage {
            launcher: Launcher::new(&command, setup)?,
            input,
            output: Wire::output(setup.role, settings)?,
            feeds_shuffle: setup.role != Role::Reducer && setup.job.reducers > 0,
            ignore_key: settings
                .get(ignore_key)
                .map(|_| settings.flag(ignore_key, true))
                .transpose()?,
            exit_matters: settings.flag("stream.non.zero.exit.is.failure", true)?,
            reporter_prefix: reporter_prefix.to_owned(),
            command,
        })
    }

    /// Passes what `feed` writes through the program, into `output` if there is one.
    fn run(
        &self,
        task: &Context,
        first_input: Option<&FileRange>,
        feed: impl FnOnce(&mut Outlet) -> Result<(), Stop> + Send,
        output: Option<&mut Emitter>,
    ) -> Result<()> {
        let mut decoder = output.map(|output| Decoder::new(&self.output, self.cut(output), output));
        let mut is_unseen = self.feeds_shuffle && first_input.is_some();
        let mut drain = |bytes: &[u8]| {
            if !bytes.is_empty() && std::mem::take(&mut is_unseen) {
                self.output.bare_line(bytes).into_iter().for_each(|line| task.note_bare_line(line));
            }
            decoder.as_mut().map_or(Ok(()), |decoder| decoder.push(bytes))
        };
        if self.launcher.is_cat() {
            // Its output is known without running it, which saves copying everything four times.
            Stop::failure(feed(&mut |bytes| Ok(drain(bytes)?)))?;
        } else {
            let child = self.launcher.start(task, first_input)?;
            let mut reporter = Reporter::new(task, &self.reporter_prefix);
            let exit = process::pump(task, child, feed, drain, &mut reporter)?;
            let stderr = reporter.finish()?;
            if let Some(exit) = exit.and_then(|exit| self.blame(exit)) {
                return Err(
                    Cause::Program { command: self.command.line.clone(), exit, stderr }.into()
                );
            }
        }
        decoder.map_or(Ok(()), Decoder::finish)
    }

    fn cut(&self, output: &Emitter) -> Cut {
        match self.command.syntax {
            Syntax::Shell if self.feeds_shuffle => Cut::BeforeSeparator,
            Syntax::Shell if output.text_separator() == Some(&self.output.separator) => Cut::Never,
            _ => Cut::AtSeparator,
        }
    }

    /// How a bad end is reported, unless it is forgiven.
    fn blame(&self, exit: Exit) -> Option<Exit> {
        match (self.command.syntax, exit) {
            _ if !self.exit_matters => None,
            (Syntax::Shell, Exit::Code(shell::FORGIVEN)) => None,
            // The shell's way of passing on a signal.
            (Syntax::Shell, Exit::Code(code @ 129..160)) => Some(Exit::Signal(code - 128)),
            _ => Some(exit),
        }
    }

    /// As in Hadoop, plain text alone comes without its keys, the offsets.
    fn shows_keys(&self, input: &Input) -> bool {
        let is_plain_text = matches!(input, Input::Files(files)
            if matches!(files.format, InputFormat::Text { .. } | InputFormat::ShortText { .. })
                && !files.rules.batch_files);
        self.input.framing != Framing::Text || !self.ignore_key.unwrap_or(is_plain_text)
    }
}

impl Mapper for Stage {
    fn map(&self, task: &Context, input: &mut Records, output: &mut Emitter) -> Result<()> {
        let keys = self.shows_keys(&task.job().inputs[input.input().input]);
        let first = input.ranges().first();
        let feed = |outlet: &mut Outlet| {
            let mut feed = Feed::new(&self.input, outlet);
            if let Some((format, range)) = input.format().zip(first).filter(|_| self.command.header)
            {
                let start = range.start.max(input.omits_first().into());
                feed.header(task, format, &FileRange { start, ..range.clone() })?;
            }
            feed.map_input(input, keys)
        };
        self.run(task, first, feed, Some(output))
    }
}

impl Reducer for Stage {
    fn reduce(&self, task: &Context, input: &mut Sorted, output: &mut Emitter) -> Result<()> {
        // Hadoop drops what a reducer prints about no records. A pipeline keeps `wc -l`'s zero.
        let is_pipeline = self.command.syntax == Syntax::Shell && task.job().reducers == 1;
        let is_heard = is_pipeline || input.peek()?.is_some();
        let schema = &task.job().map_schema;
        let feed = |outlet: &mut Outlet| Feed::new(&self.input, outlet).reduce_input(input, schema);
        self.run(task, None, feed, is_heard.then_some(output))
    }
}
