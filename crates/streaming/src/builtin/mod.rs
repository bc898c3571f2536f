//! The classes of Hadoop's that people name in place of a command, written in Rust.

mod aggregate;
mod fields;
mod simple;

use howdah_engine::{Catalog, Failure, Mapper, Program, Reducer, Result, Role, Setup};
use howdah_formats::{DataType, Schema, hadoop_class};
use howdah_settings::Settings;
use serde::{Deserialize, Serialize};

use self::aggregate::Aggregate;
use self::fields::FieldSelection;
use self::simple::{Inverse, LongSum, RegexCount, TokenCount};

const KIND: &str = "builtin";

/// A mapper or reducer that needs no program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Builtin {
    /// Passes records on.
    Identity,
    /// A mapper that swaps key and value.
    Inverse,
    /// A mapper that emits each word with a count of one.
    TokenCount,
    /// A mapper that emits each match of a pattern with a count of one.
    Regex,
    /// A reducer that adds up counts.
    LongSum,
    /// A mapper or reducer that picks fields.
    FieldSelection,
    /// The reducer that `-reducer aggregate` names, and its combiner.
    Aggregate,
}

impl Builtin {
    /// The built-in for a class of Hadoop's.
    pub fn from_class(name: &str) -> Option<Builtin> {
        Some(match hadoop_class(name)? {
            "IdentityMapper" | "IdentityReducer" => Self::Identity,
            "InverseMapper" => Self::Inverse,
            "TokenCountMapper" => Self::TokenCount,
            "RegexMapper" => Self::Regex,
            "LongSumReducer" => Self::LongSum,
            "FieldSelectionMapReduce" => Self::FieldSelection,
            "ValueAggregatorReducer" | "ValueAggregatorCombiner" => Self::Aggregate,
            _ => return None,
        })
    }

    /// Its name in a job's description.
    pub fn program(self) -> Program {
        match self {
            Self::Identity => Program::identity(),
            _ => Program::new(KIND, self),
        }
    }

    /// The types that it emits in `role`, when it reads records of the types `input`.
    pub fn output_schema(self, role: Role, input: Schema, settings: &Settings) -> Result<Schema> {
        Ok(match self {
            Self::Identity | Self::LongSum | Self::Aggregate => input,
            Self::Inverse => Schema { key: input.value, value: input.key },
            Self::TokenCount | Self::Regex => Schema { key: DataType::Text, value: DataType::Long },
            Self::FieldSelection => FieldSelection::new(role, settings)?.schema(role),
        })
    }
}

/// Teaches `catalog` every [`Builtin`].
pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add_mapper(KIND, mapper);
    catalog.add_reducer(KIND, reducer);
}

fn mapper(setup: &Setup) -> Result<Box<dyn Mapper>> {
    let settings = &setup.job.settings;
    Ok(match setup.program.parameters()? {
        Builtin::Inverse => Box::new(Inverse),
        Builtin::TokenCount => Box::new(TokenCount),
        Builtin::Regex => Box::new(RegexCount::new(settings)?),
        Builtin::FieldSelection => Box::new(FieldSelection::new(setup.role, settings)?),
        other => return Err(Failure::permanent(format!("{other:?} is a reducer, not a mapper"))),
    })
}

fn reducer(setup: &Setup) -> Result<Box<dyn Reducer>> {
    let input = &setup.job.map_schema;
    let builtin = setup.program.parameters()?;
    let expect = |wanted: &DataType, given: &DataType| {
        if wanted == given {
            return Ok(());
        }
        let (wanted, given) = (wanted.class_name(), given.class_name());
        Err(Failure::permanent(format!("{builtin:?} reads {wanted}, but the mapper emits {given}")))
    };
    let expect_text =
        || expect(&DataType::Text, &input.key).and(expect(&DataType::Text, &input.value));
    Ok(match builtin {
        Builtin::LongSum => {
            expect(&DataType::Long, &input.value)?;
            Box::new(LongSum)
        }
        Builtin::Aggregate => {
            expect_text()?;
            Box::new(Aggregate { is_combiner: setup.role == Role::Combiner })
        }
        Builtin::FieldSelection => {
            expect_text()?;
            Box::new(FieldSelection::new(setup.role, &setup.job.settings)?)
        }
        other => return Err(Failure::permanent(format!("{other:?} is a mapper, not a reducer"))),
    })
}

/// The start of a field, for a message.
fn excerpt(bytes: &[u8]) -> String {
    const SHOWN_BYTES: usize = 100;
    format!("{:?}", String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN_BYTES)]))
}
