//! `howdah completions` and `howdah man`, both made from the definitions that give `--help`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::anyhow;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Verb;

const COMPLETIONS_EXAMPLES: &str = "Examples:
  howdah completions bash > ~/.local/share/bash-completion/completions/howdah
  howdah completions fish > ~/.config/fish/completions/howdah.fish";

const MAN_EXAMPLE: &str = "Example:
  howdah man ~/.local/share/man/man1
  man howdah-run";

/// Print a script that teaches a shell to complete Howdah's commands
#[derive(clap::Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> anyhow::Result<u8> {
        // The generator panics if it cannot write, as into a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Verb::command(), "howdah", &mut script);
        io::stdout().write_all(&script)?;
        Ok(0)
    }
}

/// Write a man page for each of Howdah's commands
#[derive(clap::Args)]
#[command(after_help = MAN_EXAMPLE)]
pub struct Man {
    /// The folder for howdah.1, howdah-run.1 and so on, which is made if need be
    dir: PathBuf,
}

impl Man {
    pub fn execute(self) -> anyhow::Result<u8> {
        fs::create_dir_all(&self.dir)
            .and_then(|()| clap_mangen::generate_to(Verb::command(), &self.dir))
            .map_err(|error| anyhow!("{}: {error}", self.dir.display()))?;
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use clap::{Command, Parser};

    use super::*;

    /// `typed` is what calls the command, such as `howdah setup java`.
    fn assert_examples(command: &Command, typed: &str) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let lines = help.lines().skip_while(|line| !line.starts_with("Example"));
        let examples: Vec<_> = lines.filter(|line| line.trim_start().starts_with(typed)).collect();
        assert!(!examples.is_empty(), "`{typed} --help` has no example");
        for example in examples {
            let words = shlex::split(example).unwrap().into_iter();
            if let Err(error) = Verb::try_parse_from(words.take_while(|w| w != "|" && w != ">")) {
                panic!("{example}\n{error}");
            }
        }
        for verb in command.get_subcommands().filter(|verb| !verb.is_hide_set()) {
            assert_examples(verb, &format!("{typed} {}", verb.get_name()));
        }
    }

    #[test]
    fn every_help_has_an_example_that_parses() {
        assert_examples(&Verb::command(), "howdah");
    }
}
