//! Solves the sudoku puzzles in local files. It runs no job.
//!
//! A puzzle has a line for each row, with a number or a `?` for each cell.

use std::fmt::Write;
use std::path::Path;

use howdah_api::{Result, Runner};

use crate::Example;
use crate::args::{self, say};
use crate::exact_cover::ExactCover;

pub const EXAMPLE: Example = Example {
    name: "sudoku",
    summary: "Solves sudoku puzzles.",
    arguments: "<puzzle>...",
    usage_code: 0,
    jobs: |jobs| jobs,
    main,
};

const MAX_SIZE: usize = 64;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// The rows of a puzzle, with `None` for an empty cell.
struct Puzzle(Vec<Vec<Option<usize>>>);

impl Puzzle {
    fn parse(text: &str) -> Result<Puzzle, String> {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let size = lines.clone().count();
        if !(1..=MAX_SIZE).contains(&size) || size % size.isqrt() != 0 {
            return Err(format!(
                "{size} rows make no sudoku: try 4, 6, 9, 12 or 16, up to {MAX_SIZE}"
            ));
        }
        let row = |(number, line): (usize, &str)| {
            let cell = |word: &str| match word.parse() {
                Ok(given) if (1..=size).contains(&given) => Ok(Some(given)),
                _ if word == "?" => Ok(None),
                _ => Err(format!("line {number}: {word:.20} is neither ? nor 1 to {size}")),
            };
            let row = line.split_whitespace().map(cell).collect::<Result<Vec<_>, _>>()?;
            match row.len() {
                cells if cells == size => Ok(row),
                cells => Err(format!("line {number} has {cells} cells, but there are {size} rows")),
            }
        };
        lines.map(row).collect::<Result<_, _>>().map(Puzzle)
    }

    /// Prints every solution, and counts them. Each number is once in each column, row and box,
    /// and each cell has one number: those are the items to cover.
    fn solve(&self) -> Result<u64> {
        let size = self.0.len();
        let (box_height, box_width) = (size.isqrt(), size / size.isqrt());
        let mut entries = Vec::new();
        for (x, y) in (0..size).flat_map(|x| (0..size).map(move |y| (x, y))) {
            let numbers = self.0[y][x].map_or(1..=size, |given| given..=given);
            entries.extend(numbers.map(|number| (x, y, number)));
        }
        let options = entries.iter().map(|&(x, y, number)| {
            let square = x / box_width * box_width + y / box_height;
            let [column, row, square] =
                [x, size + y, 2 * size + square].map(|i| i * size + number - 1);
            [column, row, square, (3 * size + x) * size + y]
        });
        let mut found = 0;
        ExactCover::new(4 * size * size, options).solve(&[], |solution| {
            let mut grid = vec![0; size * size];
            for (x, y, number) in solution.iter().map(|choice| entries[choice.option]) {
                grid[y * size + x] = number;
            }
            let mut text = String::new();
            for row in grid.chunks(size) {
                row.iter().try_for_each(|number| write!(text, "{number} "))?;
                text.push('\n');
            }
            found += 1;
            say(text)
        })?;
        Ok(found)
    }
}

fn read(file: &Path) -> std::io::Result<String> {
    let limited = std::io::Read::take(std::fs::File::open(file)?, MAX_FILE_BYTES);
    std::io::read_to_string(
        encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(limited),
    )
}

fn main(_: &Runner, files: &[&str]) -> Result<()> {
    if files.is_empty() {
        return say("Include a puzzle on the command line.");
    }
    for file in files.iter().map(Path::new) {
        let text = read(file).map_err(args::about(file))?;
        let puzzle = Puzzle::parse(&text).map_err(args::about(file))?;
        say(format_args!("Solving {}", file.display()))?;
        say(format_args!("Found {} solutions", puzzle.solve()?))?;
    }
    Ok(())
}
