//! `howdah setup`.

use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use howdah_java::{GROUPS, Group};

const EXAMPLE: &str = "\
Example:
  howdah setup java
  javac -cp \"$(hadoop classpath)\" WordCount.java";

/// Get what jobs in another language need
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLE)]
pub enum Setup {
    /// Get Hadoop's client jars, for jobs written in Java
    ///
    /// They come from Maven Central, or from its mirror in ~/.m2/settings.xml, and are checked
    /// against pinned digests. They go into Howdah's data folder, or into HOWDAH_HADOOP_JARS if
    /// that is set.
    #[command(after_help = EXAMPLE)]
    Java {
        /// Further groups of jars
        #[arg(value_name = "GROUP", value_parser = group_parser())]
        groups: Vec<&'static Group>,
    },
}

fn group_parser() -> impl TypedValueParser<Value = &'static Group> {
    PossibleValuesParser::new(GROUPS.iter().map(|group| group.name))
        .map(|name| *GROUPS.iter().find(|group| group.name == name).expect("a possible value"))
}

impl Setup {
    pub fn execute(self) -> anyhow::Result<u8> {
        let Setup::Java { groups } = self;
        let folder = howdah_java::setup(&groups)?;
        writeln!(io::stderr(), "Hadoop's jars are in {}", folder.display())?;
        Ok(0)
    }
}
