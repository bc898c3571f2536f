//! `hadoop distcp` and `hadoop archive`.

use std::io::Write;

use howdah_api::Runner;
use howdah_settings::Settings;
use howdah_storage::console;

use crate::Result;
use crate::generic::GenericOptions;
use crate::submit::submit;

/// Runs one of the programs of `howdah_tools`.
pub(crate) fn run(
    main: fn(&Runner, &[&str]) -> howdah_api::Result<()>,
    mut settings: Settings,
    args: &[String],
) -> Result<u8> {
    let args = GenericOptions::apply_leading(&mut settings, args)?;
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let runner = howdah_tools::jobs().start();
    let runner = runner.with_settings(settings).with_hadoop_paths().with_engine(submit);
    let Err(error) = main(&runner, &args) else { return Ok(0) };
    // A failed job's log ends with the cause.
    if !matches!(error.downcast_ref(), Some(howdah_engine::Error::Failed(_))) {
        writeln!(console::stderr(), "ERROR: {error}")?;
    }
    Ok(if error.downcast_ref::<howdah_tools::Usage>().is_some() { 255 } else { 1 })
}
