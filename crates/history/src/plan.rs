//! The stored form of a [`Plan`].
//!
//! The search for secrets turns a brief into a tree of JSON values, which is many times its size.
//! So all that grows with the number of tasks is kept out of it, and is stored once, in the maps.

use howdah_engine::{Brief, Input, MapInput, MapSplit, Plan};
use serde::Serialize;

/// Reads back as a [`Plan`].
#[derive(Serialize)]
pub(crate) struct StoredPlan<'a> {
    pub brief: serde_json::Value,
    pub maps: &'a [MapInput],
}

/// The brief with its custom inputs emptied.
pub(crate) fn without_splits(brief: &Brief) -> Brief {
    let mut brief = brief.clone();
    for input in &mut brief.job.inputs {
        if let Input::Custom(splits) = input {
            splits.clear();
        }
    }
    brief
}

/// Undoes [`without_splits`].
pub(crate) fn with_splits(mut plan: Plan) -> Plan {
    let mut maps: Vec<_> = plan.maps.iter().collect();
    maps.sort_by_key(|map| map.position);
    for map in maps {
        if let (Some(Input::Custom(splits)), MapSplit::Custom(split)) =
            (plan.brief.job.inputs.get_mut(map.input), &map.split)
        {
            splits.push(split.clone());
        }
    }
    plan
}
