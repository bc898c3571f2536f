//! The mapper and reducer of a job that names none.

use howdah_formats::{DataType, Schema};

use crate::{Context, Emitter, Failure, Mapper, Records, Reducer, Result, Sorted};

pub(crate) struct Identity;

impl Mapper for Identity {
    fn map(&self, _: &Context, input: &mut Records, output: &mut Emitter) -> Result<()> {
        input.read(|chunk| {
            if chunk.schema == output.schema() {
                return chunk.batch.try_for_each(|key, value| output.emit(key, value));
            }
            let mut fields = Conversion::default();
            chunk.batch.try_for_each(|key, value| fields.emit(chunk.schema, key, value, output))
        })
    }
}

impl Reducer for Identity {
    fn reduce(&self, task: &Context, input: &mut Sorted, output: &mut Emitter) -> Result<()> {
        let schema = &task.job().map_schema;
        let (same, mut fields) = (schema == output.schema(), Conversion::default());
        while let Some(entry) = input.next_entry()? {
            for _ in 0..entry.count {
                if same {
                    output.emit(entry.key, entry.value)?;
                } else {
                    fields.emit(schema, entry.key, entry.value, output)?;
                }
            }
        }
        Ok(())
    }
}

/// Emits records of another schema. Anything can become text; other mismatches are errors.
#[derive(Default)]
struct Conversion {
    key: Vec<u8>,
    value: Vec<u8>,
}

impl Conversion {
    fn emit(
        &mut self,
        from: &Schema,
        key: &[u8],
        value: &[u8],
        output: &mut Emitter,
    ) -> Result<()> {
        convert(&from.key, &output.schema().key, key, &mut self.key)?;
        convert(&from.value, &output.schema().value, value, &mut self.value)?;
        output.emit(&self.key, &self.value)
    }
}

fn convert(from: &DataType, to: &DataType, payload: &[u8], out: &mut Vec<u8>) -> Result<()> {
    out.clear();
    if from == to {
        out.extend_from_slice(payload);
    } else if *to == DataType::Text {
        from.render(payload, out);
    } else {
        let (to, from) = (to.class_name(), from.class_name());
        return Err(Failure::permanent(format!("Type mismatch: expected {to}, received {from}")));
    }
    Ok(())
}
