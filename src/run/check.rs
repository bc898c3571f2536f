//! `howdah check`: whether a job's answer depends on how the job is cut up.

use anyhow::anyhow;
use howdah_engine::{Job, JobId};
use howdah_explain::Soundness;
use howdah_history::History;
use howdah_storage::console;

use super::Run;
use super::scratch::Scratch;

const EXAMPLES: &str = "Examples:
  howdah check --map ./map.py --combine ./sum.py --reduce ./sum.py logs/
  howdah check job_1768312800000_0001";

/// Find out whether a job's answer depends on how the job is cut up
///
/// Runs the job on a sample with other splits, orders of values and reducer counts, and with the
/// combiner run never, once and twice. Give it the flags of `howdah run`, or the id of a past job,
/// or nothing for the latest. It writes no output. The exit code is 0 if all answers agree, 1 if
/// not, and 3 if it could not tell.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("map", |map| map.required(false).default_value("").hide_default_value(true)))]
#[command(mut_arg("on", |on| on.hide(true)))]
pub struct Check {
    #[command(flatten)]
    run: Run,
}

impl Check {
    pub fn execute(mut self) -> anyhow::Result<u8> {
        self.run.steering.on = Some("local".to_owned());
        let mut scratch = Scratch::new();
        let job = match self.run.map.as_str() {
            "" => self.past_job()?,
            _ => self.run.describe(&mut scratch)?,
        };
        Ok(match howdah_explain::check(&job, &crate::replay::catalog(), &mut console::stdout())? {
            Soundness::Sound => 0,
            Soundness::Unsound => 1,
            Soundness::Unknown => 3,
        })
    }

    fn past_job(&self) -> anyhow::Result<Job> {
        let Run { inputs, combine: None, reduce: None, .. } = &self.run else {
            return Err(anyhow!("--combine and --reduce need --map"));
        };
        let id = match &inputs[..] {
            [] => None,
            [id] => Some(id.parse::<JobId>().map_err(|why| anyhow!("{why}; input needs --map"))?),
            _ => return Err(anyhow!("give one job id, or --map with the inputs")),
        };
        let recorded = History::of_user()?.open_or_latest(id)?;
        Ok(howdah_explain::restore(&recorded, &mut console::stdout())?.brief.job)
    }
}
