//! Joins several inputs by key.
//!
//! The mapper marks each value with its input, and the reducer pairs those of a key. So unlike in
//! Hadoop, the inputs need not be sorted or partitioned alike.

use howdah_api::{
    DataType, Error, Field, Format, Job, Out, Pipeline, Record, Result, Runner, Schema, Source,
    Untyped, Values, tuple_writable,
};
use serde::{Deserialize, Serialize};

use crate::sort::{Files, Options};
use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "join",
    summary: "Joins the records of several inputs by key.",
    arguments: "[-r <reduces>] [-inFormat <class>] [-outFormat <class>] [-outKey <class>] \
                [-outValue <class>] [-joinOp <inner|outer|override>] [input]* <input> <output>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<Join>(),
    main,
};

#[derive(Clone, Serialize, Deserialize)]
struct Join {
    kind: Kind,
    inputs: usize,
    output: Schema,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Kind {
    /// A tuple for each choice of one value from every input.
    Inner,
    /// The same, with a gap for each input that lacks the key.
    Outer,
    /// The values of the last input that has the key.
    Override,
}

/// The number of a value's input, the name of its class, and its payload.
type Marked = (i32, String, Vec<u8>);

impl Job for Join {
    const NAME: &str = "join";

    fn pipeline(&self) -> Result<Pipeline> {
        let (marker, pairer) = (self.clone(), self.clone());
        let marked = Untyped(Format::SequenceFile).map(move |record, out| marker.mark(record, out));
        let joined = marked.reduce(move |key, values, out| pairer.pair(key, values, out));
        let mapped = Schema { key: self.output.key.clone(), value: Marked::data_type() };
        Ok(joined.declare(mapped, self.output.clone()))
    }
}

impl Join {
    fn mark(&self, record: Record, out: &mut Out<Vec<u8>, Marked>) -> Result<()> {
        expect("-outKey", &self.output.key, &record.schema.key)?;
        if self.kind == Kind::Override {
            expect("-outValue", &self.output.value, &record.schema.value)?;
        }
        let input = i32::try_from(out.task().input())?;
        out.emit(record.key, (input, record.schema.value.class_name(), record.value))
    }

    fn pair(
        &self,
        key: &[u8],
        values: &mut Values<Marked>,
        out: &mut Out<Vec<u8>, Vec<u8>>,
    ) -> Result<()> {
        let mut sides = vec![Vec::new(); self.inputs];
        while let Some((input, class, value)) = values.next_ref()? {
            sides[input as usize].push((DataType::from_class(class), value.to_vec()));
        }
        if self.kind == Kind::Override {
            let mut last = sides.iter().rfind(|side| !side.is_empty()).into_iter().flatten();
            return last.try_for_each(|(_, value)| out.emit(key, value));
        }
        if self.kind == Kind::Inner && sides.iter().any(Vec::is_empty) {
            return Ok(());
        }
        // The choices count up like the digits of a number, the last input's the fastest.
        let mut choices = vec![0; self.inputs];
        loop {
            let chosen = sides.iter().zip(&choices).map(|(side, &choice)| side.get(choice));
            out.emit(key, tuple_writable::encode(&chosen.collect::<Vec<_>>()))?;
            let advances = |&input: &usize| choices[input] + 1 < sides[input].len();
            let Some(input) = (0..self.inputs).rfind(advances) else { return Ok(()) };
            choices[input] += 1;
            choices[input + 1..].fill(0);
        }
    }
}

fn expect(option: &str, declared: &DataType, found: &DataType) -> Result<()> {
    if declared == found {
        return Ok(());
    }
    let (declared, found) = (declared.class_name(), found.class_name());
    Err(Error::new(format_args!("{option} is {declared}, but the join gives {found}")))
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let mut options = Options::new(args);
    let kind = match options.take("-joinOp")? {
        None | Some(["inner"]) => Kind::Inner,
        Some(["outer"]) => Kind::Outer,
        Some(["override"]) => Kind::Override,
        Some([other]) => return Err(args::wrong(format_args!("-joinOp cannot be \"{other}\""))),
    };
    let schema = options.schema(tuple_writable::data_type())?;
    if kind != Kind::Override {
        expect("-outValue", &schema.value, &tuple_writable::data_type())?;
    }
    let files = options.files(runner)?;
    let Some((&output, inputs @ [_, ..])) = options.rest.split_last() else {
        return Err(args::wrong_count());
    };
    if inputs.len() > tuple_writable::MAX_PARTS {
        return Err(args::wrong(format_args!(
            "The limit is {} inputs.",
            tuple_writable::MAX_PARTS
        )));
    }
    // The pairing is done by reducers, so there must be one.
    let files = Files { reducers: files.reducers.max(1), ..files };
    let run = files.apply(runner.job(&Join { kind, inputs: inputs.len(), output: schema }));
    inputs.iter().fold(run, |run, input| run.input(*input)).output(output).run()?;
    Ok(())
}
