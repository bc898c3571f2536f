//! Finds a counter by the names that Java knows it by. The engine keeps only the displayed ones.

use howdah_engine::{Counter, Counters};

/// The ends of the class names of Hadoop's own groups, old and new, with a counter of each.
const GROUPS: &[(&str, Counter)] = &[
    (".TaskCounter", Counter::MAP_INPUT_RECORDS),
    (".Task$Counter", Counter::MAP_INPUT_RECORDS),
    (".JobCounter", Counter::LAUNCHED_MAPS),
    (".JobInProgress$Counter", Counter::LAUNCHED_MAPS),
    (".FileInputFormatCounter", Counter::BYTES_READ),
    (".FileOutputFormatCounter", Counter::BYTES_WRITTEN),
];

/// The constants that are not simply the displayed name in capitals.
const IRREGULAR: &[(&str, Counter)] = &[
    ("TOTAL_LAUNCHED_MAPS", Counter::LAUNCHED_MAPS),
    ("TOTAL_LAUNCHED_REDUCES", Counter::LAUNCHED_REDUCES),
    ("NUM_FAILED_MAPS", Counter::FAILED_MAPS),
    ("NUM_FAILED_REDUCES", Counter::FAILED_REDUCES),
];

/// The value of a counter. As in Hadoop, one that was never counted is zero.
pub(super) fn value(counters: &Counters, group: &str, name: &str) -> i64 {
    let shown = |table: &[(&str, Counter<'static>)], given: &str| {
        table.iter().find(|(ending, _)| given.ends_with(ending)).map(|&(_, counter)| counter)
    };
    let built_in = || {
        let group = shown(GROUPS, group).map_or(group, |counter| counter.group);
        let group =
            GROUPS.iter().map(|(_, own)| own.group).find(|own| own.trim() == group.trim())?;
        let name = shown(IRREGULAR, name).map_or(name, |counter| counter.name).replace('_', " ");
        let is_it = |counter: Counter| {
            counter.group == group && counter.name.trim().eq_ignore_ascii_case(name.trim())
        };
        counters.iter().find(|&(counter, _)| is_it(counter)).map(|(_, amount)| amount)
    };
    counters.get(Counter { group, name }).or_else(built_in).unwrap_or(0)
}
