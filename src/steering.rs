//! The flags that give a job its settings.

use howdah_settings::Settings;

/// What `run` and `example` share.
#[derive(clap::Args)]
pub struct Steering {
    /// Where to run [default: as mapreduce.framework.name says, or else here]
    #[arg(long, value_name = "WHERE", value_parser = ["local", "yarn", "slurm"])]
    pub on: Option<String>,
    /// Any Hadoop setting
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, String)>,
}

impl Steering {
    /// Those of the site's services, and over them those of the flags.
    pub fn settings(&self) -> howdah_settings::Result<Settings> {
        let mut settings = Settings::site_services()?;
        self.settings.iter().for_each(|(name, value)| settings.set(name, value));
        self.on.iter().for_each(|place| settings.set(howdah_cluster::FRAMEWORK, place));
        settings.expand()?;
        Ok(settings)
    }
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
