//! Finds every way to tile a board with pentominoes.
//!
//! The first few choices of the search divide it between the maps. A tiling's key is the list of
//! the choices that it starts with.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use howdah_api::{Job, Out, Pipeline, Result, Runner, Source, Tasks};
use serde::{Deserialize, Serialize};

use crate::tiling::Board;
use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "pentomino",
    summary: "Finds every way to tile a board with pentominoes.",
    arguments: "<output> [-depth #] [-height #] [-width #]",
    usage_code: 2,
    jobs: |jobs| jobs.with::<Pentomino>(),
    main,
};

const CLASS: &str = "mapreduce.pentomino.class";
const PACKAGE: &str = "org.apache.hadoop.examples.dancing.";
const CATEGORIES: &str = "org.apache.hadoop.examples.dancing.Pentomino$SolutionCategory";
const MAX_MAPS: usize = 100_000;

#[derive(Clone, Serialize, Deserialize)]
struct Pentomino {
    board: Board,
    /// How many choices a key lists.
    depth: usize,
    /// For each map, the prefixes that it searches from.
    shares: Vec<Vec<Vec<usize>>>,
}

impl Job for Pentomino {
    const NAME: &str = "dancingElephant";

    fn pipeline(&self) -> Result<Pipeline> {
        let job = self.clone();
        let maps = Tasks(self.shares.len() as u32);
        Ok(maps.map(move |index, out| job.search(index as usize, out)).sort().reducers(1))
    }
}

impl Pentomino {
    fn new(board: Board, depth: usize, maps: usize) -> Pentomino {
        let mut problem = board.problem(&board.placements());
        // Going no deeper than it takes to busy the maps keeps the list short.
        let mut prefixes = problem.prefixes(0);
        for depth in 1..=depth.min(board.pieces().len()) {
            if prefixes.len() < 4 * maps {
                prefixes = problem.prefixes(depth);
            }
        }
        let mut shares = vec![Vec::new(); maps.min(prefixes.len())];
        for (number, prefix) in prefixes.into_iter().enumerate() {
            shares[number % maps].push(prefix);
        }
        Pentomino { board, depth, shares }
    }

    fn search(&self, map: usize, out: &mut Out<String, String>) -> Result<()> {
        let (task, placements) = (out.task(), self.board.placements());
        let mut problem = self.board.problem(&placements);
        let mut categories = BTreeMap::new();
        for (done, prefix) in self.shares[map].iter().enumerate() {
            let progress = || task.progress(done as f32 / self.shares[map].len() as f32);
            progress()?;
            problem.solve(prefix, |tiling| {
                // The cross has the lowest option numbers.
                let cross = tiling.iter().map(|choice| choice.option).min().unwrap_or_default();
                let category = match placements[cross].centred {
                    (true, true) => "CENTER",
                    (true, false) => "MID_X",
                    (false, true) => "MID_Y",
                    (false, false) => "UPPER_LEFT",
                };
                *categories.entry(category).or_insert(0) += 1;
                let key: Vec<_> = tiling
                    .iter()
                    .take(self.depth)
                    .map(|choice| choice.branch.to_string())
                    .collect();
                out.emit(key.join(","), format!("\n{}", self.board.draw(&placements, tiling)))?;
                progress()
            })?;
        }
        categories.into_iter().try_for_each(|(name, count)| task.count(CATEGORIES, name, count))
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let Some((&output, options)) = args.split_first() else { return Err(args::wrong_count()) };
    let settings = runner.settings();
    let setting = |name: &str| settings.parse(&format!("mapreduce.pentomino.{name}"));
    let mut depth = setting("depth")?.unwrap_or(5);
    let mut width = setting("width")?.unwrap_or(9);
    let mut height = setting("height")?.unwrap_or(10);
    for option in options.chunks(2) {
        match (option[0].to_lowercase().as_str(), option.get(1).map(|value| value.trim())) {
            ("-depth", Some(value)) => depth = args::number("-depth", value)?,
            ("-width", Some(value)) => width = args::number("-width", value)?,
            ("-height", Some(value)) => height = args::number("-height", value)?,
            _ => return Err(args::wrong_option(option)),
        }
    }
    let one_sided = match settings.get(CLASS).map(|class| class.trim().strip_prefix(PACKAGE)) {
        None | Some(Some("OneSidedPentomino")) => true,
        Some(Some("Pentomino")) => false,
        _ => {
            let known = format!("it must be {PACKAGE}Pentomino or {PACKAGE}OneSidedPentomino");
            return Err(settings.invalid(CLASS, known).into());
        }
    };
    let maps = settings.parse("mapreduce.job.maps")?.map_or(2000, NonZeroUsize::get);
    let job = Pentomino::new(Board { width, height, one_sided }, depth, maps.min(MAX_MAPS));
    runner.job(&job).output(output).run()?;
    Ok(())
}
