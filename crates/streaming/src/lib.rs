//! Mappers and reducers that are child processes, as in Hadoop Streaming.
//!
//! A [`Command`] describes one. In each task, `feed` turns records into the bytes of its standard
//! input, `process` moves those through the program, `decode` turns its standard output back into
//! records, and `reporter` picks counters out of its standard error.

mod builtin;
mod command;
mod decode;
mod feed;
mod launch;
mod pipe;
mod process;
mod reporter;
mod runnable;
mod shell;
mod stage;
mod wire;

pub use builtin::Builtin;
pub use command::{Command, Syntax};
use howdah_engine::Catalog;
pub use launch::child_variables;

use crate::stage::Stage;

/// Knows every kind of program that a streaming job can name.
pub fn catalog() -> Catalog {
    let mut catalog = Catalog::default();
    catalog.add_mapper(command::KIND, |setup| Ok(Box::new(Stage::new(setup)?)));
    catalog.add_reducer(command::KIND, |setup| Ok(Box::new(Stage::new(setup)?)));
    builtin::register(&mut catalog);
    catalog
}
