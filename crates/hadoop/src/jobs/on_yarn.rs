//! `yarn application` and `yarn logs` where jobs run on YARN.
//!
//! Such a job has two names: its own, which the history answers for, and the resource manager's.
//! Apache's client answers for that one, except that tasks' logs are in the history alone.

use howdah_cluster::{FRAMEWORK, yarn};
use howdah_engine::Event;
use howdah_history::History;
use howdah_settings::Settings;

use super::application::parse_id;
use super::find;
use super::logs::application_of;
use crate::Result;
use crate::apache::ask_resource_manager;

pub(crate) fn application(settings: Settings, args: &[String]) -> Result<u8> {
    if !is_for_resource_manager(&settings, args) {
        return super::application::run(settings, args);
    }
    ask_resource_manager(&settings, "ApplicationCLI application", args)
}

pub(crate) fn logs(settings: Settings, args: &[String]) -> Result<u8> {
    let mut args = args.to_vec();
    if !args.iter().any(|word| word.starts_with("container_") || word == "-am") {
        for word in
            args.iter_mut().filter(|word| word.starts_with("application_") && !is_recorded(word))
        {
            *word = own_name(word)?.unwrap_or(word.clone());
        }
    }
    match is_for_resource_manager(&settings, &args) {
        true => ask_resource_manager(&settings, "LogsCLI", &args),
        false => super::logs::run(settings, &args),
    }
}

fn is_for_resource_manager(settings: &Settings, args: &[String]) -> bool {
    let is_named = settings.iter().any(|(name, _)| name.starts_with("yarn.resourcemanager."));
    let has_one = yarn::is_chosen(settings) || is_named && settings.get(FRAMEWORK).is_none();
    has_one && !args.iter().any(|word| is_recorded(word))
}

/// Whether `word` is the history's name for an application or a container.
fn is_recorded(word: &str) -> bool {
    let id = parse_id(application_of(word).as_deref().unwrap_or(word));
    id.and_then(find).is_ok_and(|job| job.is_some())
}

/// The history's name for what the resource manager calls `application`.
fn own_name(application: &str) -> Result<Option<String>> {
    let notice = yarn::submitted(application);
    let job = History::of_user()?.list()?.find(|job| {
        let mut is_it = false;
        // A record that cannot be read is not the one.
        let _ = job.each_event(|_, event| {
            is_it |= matches!(event, Event::Notice { text, .. } if text == notice);
        });
        is_it
    });
    Ok(job.map(|job| format!("application_{}", job.id().digits())))
}
