//! Laying pentominoes on a board, as an exact cover problem: every square and every piece is an
//! item, and every way to lay a piece is an option.

use serde::{Deserialize, Serialize};

use crate::exact_cover::{Choice, ExactCover};

/// The columns and rows of a piece's squares, sorted and pushed into the top left corner.
type Shape = [(i8, i8); 5];

/// The twelve pieces by their usual letters. The last six differ from their mirror images.
const PIECES: [(u8, Shape); 12] = [
    (b'x', [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)]),
    (b'v', [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]),
    (b't', [(0, 0), (1, 0), (1, 1), (1, 2), (2, 0)]),
    (b'w', [(0, 2), (1, 1), (1, 2), (2, 0), (2, 1)]),
    (b'u', [(0, 0), (0, 1), (1, 1), (2, 0), (2, 1)]),
    (b'i', [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)]),
    (b'f', [(0, 1), (1, 0), (1, 1), (1, 2), (2, 0)]),
    (b'p', [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)]),
    (b'z', [(0, 0), (1, 0), (1, 1), (1, 2), (2, 2)]),
    (b'n', [(0, 0), (1, 0), (1, 1), (2, 1), (3, 1)]),
    (b'y', [(0, 1), (1, 1), (2, 0), (2, 1), (3, 1)]),
    (b'l', [(0, 1), (1, 1), (2, 1), (3, 0), (3, 1)]),
];

/// A board and a set of pieces.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Board {
    /// Its columns.
    pub width: usize,
    /// Its rows.
    pub height: usize,
    /// Whether pieces may not be turned over, and the six mirror images are pieces of their own.
    pub one_sided: bool,
}

/// One way to lay a piece.
pub struct Placement {
    letter: u8,
    /// Its five squares, numbered row by row, and then the piece.
    items: [usize; 6],
    /// Whether it is in the middle of the board from left to right, and from top to bottom.
    pub centred: (bool, bool),
}

impl Board {
    /// Every way to lay a piece, starting with the cross. That stays in the top left quarter, which
    /// leaves out most tilings that only mirror another.
    pub fn placements(&self) -> Vec<Placement> {
        let pieces = self.pieces();
        let mut placements = Vec::new();
        if self.width.checked_mul(self.height) != Some(5 * pieces.len()) {
            return placements;
        }
        for (piece, &(letter, shape)) in pieces.iter().enumerate() {
            for shape in self.orientations(shape) {
                let width = 1 + shape.iter().fold(0, |most, square| square.0.max(most)) as usize;
                let height = 1 + shape.iter().fold(0, |most, square| square.1.max(most)) as usize;
                let (Some(across), Some(down)) =
                    (self.width.checked_sub(width), self.height.checked_sub(height))
                else {
                    continue;
                };
                let share = if letter == b'x' { 2 } else { 1 };
                for left in 0..=across / share {
                    for top in 0..=down / share {
                        let mut items = [self.width * self.height + piece; 6];
                        for (item, (x, y)) in items.iter_mut().zip(shape) {
                            *item = (top + y as usize) * self.width + left + x as usize;
                        }
                        let centred = (2 * left == across, 2 * top == down);
                        placements.push(Placement { letter, items, centred });
                    }
                }
            }
        }
        placements
    }

    /// The problem whose options are `placements`.
    pub fn problem(&self, placements: &[Placement]) -> ExactCover<6> {
        ExactCover::new(6 * self.pieces().len(), placements.iter().map(|laid| laid.items))
    }

    /// A solution as lines of letters.
    pub fn draw(&self, placements: &[Placement], solution: &[Choice]) -> String {
        let mut squares = vec![' '; self.width * self.height];
        for laid in solution.iter().map(|choice| &placements[choice.option]) {
            laid.items[..5].iter().for_each(|&square| squares[square] = laid.letter.into());
        }
        squares.chunks(self.width).flat_map(|row| row.iter().chain(&['\n'])).collect()
    }

    /// The letter and the shape of each piece.
    pub fn pieces(&self) -> Vec<(u8, Shape)> {
        let mirrored = PIECES[6..]
            .iter()
            .filter(|_| self.one_sided)
            .map(|&(letter, shape)| (letter.to_ascii_uppercase(), moved(shape, |(x, y)| (-x, y))));
        PIECES.into_iter().chain(mirrored).collect()
    }

    /// The distinct quarter turns of a shape, and then those upside down where that is allowed.
    fn orientations(&self, shape: Shape) -> Vec<Shape> {
        let turn = |&shape: &Shape| Some(moved(shape, |(x, y)| (y, -x)));
        let turns = std::iter::successors(Some(shape), turn).take(4);
        let flips = turns.clone().filter(|_| !self.one_sided).map(|s| moved(s, |(x, y)| (x, -y)));
        let mut distinct = Vec::new();
        for shape in turns.chain(flips) {
            if !distinct.contains(&shape) {
                distinct.push(shape);
            }
        }
        distinct
    }
}

fn moved(shape: Shape, motion: impl Fn((i8, i8)) -> (i8, i8)) -> Shape {
    let mut shape = shape.map(motion);
    shape.sort_unstable();
    let (left, top) = (shape[0].0, shape.iter().fold(i8::MAX, |top, square| square.1.min(top)));
    shape.map(|(x, y)| (x - left, y - top))
}
