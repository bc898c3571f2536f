//! `howdah install`.

use std::io::Write;
use std::path::PathBuf;
use std::{env, path};

use howdah_storage::console;

const EXAMPLE: &str = "\
Example:
  howdah install ~/hadoop
  ~/hadoop/bin/hadoop fs -ls /";

/// Lay out a HADOOP_HOME, so that scripts written for Hadoop run as they are
///
/// DIR gets the links bin/hadoop, hdfs, mapred and yarn, empty site files in etc/hadoop, and
/// placeholder jars under share/hadoop. A folder that holds a real Hadoop is left untouched.
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Install {
    /// The folder to lay out
    dir: PathBuf,
}

impl Install {
    pub fn execute(self) -> anyhow::Result<u8> {
        let home = path::absolute(self.dir)?;
        howdah_hadoop::install(&home, &env::current_exe()?)?;
        let quoted = home.to_string_lossy().replace('\'', r"'\''");
        writeln!(
            console::stderr(),
            "Installed. To use it, add these lines to your shell's profile:"
        )?;
        writeln!(console::stdout(), "export HADOOP_HOME='{quoted}'")?;
        writeln!(console::stdout(), "export PATH=\"$HADOOP_HOME/bin:$PATH\"")?;
        Ok(0)
    }
}
