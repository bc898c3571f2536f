//! The four programs that Hadoop installs, and the way from a command line to a command.

use std::io::{self, Write};
use std::path::Path;

use howdah_settings::Settings;
use howdah_storage::console;

use crate::commands::{self, Command};
use crate::{Error, Result, java, log};

/// One of the names under which Howdah speaks Hadoop's grammar.
#[derive(Debug, Clone, Copy)]
pub struct Door {
    name: &'static str,
    commands: &'static [&'static [Command]],
    example: &'static str,
}

impl Door {
    /// All four.
    pub const ALL: [Self; 4] = [
        Self { name: "hadoop", commands: commands::HADOOP, example: "fs -ls /" },
        Self { name: "hdfs", commands: commands::HDFS, example: "dfs -ls /" },
        Self { name: "mapred", commands: commands::MAPRED, example: "job -list all" },
        Self { name: "yarn", commands: commands::YARN, example: "application -list" },
    ];

    /// The door of this name, if there is one.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|door| door.name == name)
    }

    /// The program's name, such as `hdfs`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Runs the command line that follows the program's name, and returns the exit code.
    pub fn run(self, args: &[String]) -> u8 {
        match self.dispatch(args) {
            Ok(code) => code,
            Err(Error::Stdio(error)) if error.kind() == io::ErrorKind::BrokenPipe => 0,
            Err(error @ Error::Jar(_)) => {
                log::plain(error);
                255
            }
            Err(error) => {
                log::plain(format_args!("ERROR: {error}"));
                1
            }
        }
    }

    fn dispatch(self, mut args: &[String]) -> Result<u8> {
        let mut conf_dir = None;
        while let [word, rest @ ..] = args {
            args = match (word.as_str(), rest) {
                ("--config", [folder, rest @ ..]) => {
                    conf_dir = Some(Path::new(folder));
                    rest
                }
                // These two steer Hadoop's own logging.
                ("--loglevel", [_, rest @ ..]) | ("--debug", rest) => rest,
                ("--config" | "--loglevel", []) => {
                    return Err(Error::Usage(format!("{word} needs a value")));
                }
                ("--help" | "-help" | "help" | "-h" | "-?", _) => return self.usage().map(|()| 0),
                (_, [flag])
                    if flag == "--help"
                        && let Some(command) = self.find(word) =>
                {
                    writeln!(console::stdout(), "{}", command.help(self.name))?;
                    return Ok(0);
                }
                _ => {
                    let mut settings = Settings::default();
                    settings.load_site(conf_dir)?;
                    if self.find(word).is_none() && java::is_class_name(word) {
                        return java::class(&settings, word, rest);
                    }
                    return (self.command(word)?.run)(settings, rest);
                }
            };
        }
        self.usage().map(|()| 1)
    }

    fn find(self, name: &str) -> Option<&'static Command> {
        self.commands.iter().copied().flatten().find(|command| command.name == name)
    }

    fn command(self, name: &str) -> Result<&'static Command> {
        self.find(name).ok_or_else(|| {
            let program = self.name;
            let hint = match Self::ALL.iter().find(|door| door.find(name).is_some()) {
                Some(door) => format!("try `{} {name}`", door.name),
                None => format!("`{program} --help` lists them"),
            };
            Error::Usage(format!("{name} is not one of {program}'s commands; {hint}"))
        })
    }

    fn usage(self) -> Result<()> {
        let mut out = console::stdout();
        writeln!(out, "Usage: {} [--config DIR] COMMAND [ARGUMENT...]\n\nCommands:", self.name)?;
        for command in
            self.commands.iter().copied().flatten().filter(|command| !command.summary.is_empty())
        {
            writeln!(out, "  {:<19}{}", command.name, command.summary)?;
        }
        writeln!(out, "\nCOMMAND --help describes one.")?;
        Ok(writeln!(out, "\nExample:\n  {} {}", self.name, self.example)?)
    }
}
