//! The real coordinator on a simulated cluster, with a simulated clock and every kind of fault.
//!
//! [`cluster`] plays the executor, and [`audit`] checks all that the coordinator says.

mod audit;
mod cluster;

use cluster::{Faults, Scenario, simulate};
use howdah_engine::{Counter, Phase};

#[test]
fn small_jobs_come_out_right_under_frequent_faults() {
    let faults = Faults {
        failing: 0.03,
        straggling: 0.03,
        hanging: 0.005,
        damaged: 0.02,
        erratic_maps: 0.3,
        seconds_between_lost_nodes: 400,
    };
    let (mut duplicates, mut remade, mut restarted) = (0, 0, 0);
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let report = simulate(&Scenario {
            seed,
            maps: random.u32(0..150),
            reducers: random.u32(0..5) * 6,
            nodes: random.usize(1..12),
            slots: random.usize(1..5),
            running_limit: random.bool().then(|| random.usize(1..20)),
            merge_above_reads: random.bool().then_some(0),
            faults,
        });
        duplicates += report.duplicates;
        remade += report.remade;
        restarted += report.restarted_reducers;
    }
    assert!(duplicates > 0 && remade > 0 && restarted > 0, "some fault never struck");
}

/// `docs/scale.md` gives the command, and works with the report.
#[test]
#[ignore = "a benchmark"]
fn a_sort_of_100_tb() {
    let report = simulate(&Scenario {
        seed: 1,
        maps: 100_000,
        reducers: 5_000,
        nodes: 1_000,
        slots: 8,
        running_limit: None,
        merge_above_reads: None,
        faults: Faults {
            failing: 0.01,
            straggling: 0.01,
            hanging: 0.0005,
            damaged: 0.001,
            erratic_maps: 0.0,
            seconds_between_lost_nodes: 10,
        },
    });
    println!("{report}");
    assert!(report.counters.get(Counter::launched(Phase::Merge)) >= Some(1_563));
    assert!(report.local_maps > 80_000);
}
