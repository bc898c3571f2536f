//! Says why a job failed, is wrong or is slow.
//!
//! Every front door submits its jobs through [`run`], which watches the events, adds the likely fix
//! to a failure, and gives the hints that apply. [`replay`] and [`check`] run tasks by themselves,
//! on parts of their input, in a `Rehearsal` that touches no output.

mod advice;
mod check;
mod error;
mod hints;
mod other_side;
mod recorded;
mod rehearsal;
mod replay;
mod sources;
mod text;
mod watch;

pub use check::{Soundness, check};
pub use error::{Error, Result};
pub use recorded::{keep_piped, restore};
pub use replay::replay;
pub use watch::{CpuTime, Finished, run};

/// The front door that a job came through, which decides how advice spells an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// `hadoop jar` and its kin.
    Hadoop,
    /// `howdah run`.
    Howdah,
}

impl Grammar {
    fn pick<T>(self, hadoop: T, howdah: T) -> T {
        if self == Grammar::Hadoop { hadoop } else { howdah }
    }
}
