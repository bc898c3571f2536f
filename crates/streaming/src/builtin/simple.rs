//! The smallest classes of `org.apache.hadoop.mapred.lib`.

use howdah_engine::{Context, Emitter, Failure, Mapper, Records, Reducer, Result, Sorted};
use howdah_formats::DataType;
use howdah_pattern::Pattern;
use howdah_settings::Settings;

use super::excerpt;

const ONE: [u8; 8] = 1_i64.to_be_bytes();

pub(super) struct Inverse;

impl Mapper for Inverse {
    fn map(&self, _: &Context, input: &mut Records, output: &mut Emitter) -> Result<()> {
        input.read(|chunk| {
            let (read, emitted) = (chunk.schema, output.schema());
            if (&read.key, &read.value) != (&emitted.value, &emitted.key) {
                let file = &chunk.range.location;
                return Err(Failure::permanent(format!(
                    "{file} holds other types than the first input"
                )));
            }
            chunk.batch.try_for_each(|key, value| output.emit(value, key))
        })
    }
}

pub(super) struct TokenCount;

impl Mapper for TokenCount {
    fn map(&self, _: &Context, input: &mut Records, output: &mut Emitter) -> Result<()> {
        for_each_text(input, |text| {
            let mut words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            words.try_for_each(|word| output.emit(word, &ONE))
        })
    }
}

pub(super) struct RegexCount(Pattern);

impl RegexCount {
    pub fn new(settings: &Settings) -> Result<Self> {
        const PATTERN: &str = "mapreduce.mapper.regex";
        const GROUP: &str = "mapreduce.mapper.regexmapper..group";
        let text = settings
            .get(PATTERN)
            .ok_or_else(|| settings.invalid(PATTERN, "RegexMapper needs it"))?;
        let pattern = Pattern::new(text, settings.parse(GROUP)?.unwrap_or(0));
        Ok(Self(pattern.map_err(|error| settings.invalid(PATTERN, error))?))
    }
}

impl Mapper for RegexCount {
    fn map(&self, _: &Context, input: &mut Records, output: &mut Emitter) -> Result<()> {
        input.read(|chunk| {
            let emit = |found: &str| output.emit(found.as_bytes(), &ONE);
            self.0.for_each(chunk.batch, &chunk.schema.value, emit, Failure::permanent)
        })
    }
}

/// Calls `visit` with the value of each record, as text.
fn for_each_text(input: &mut Records, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut text = Vec::new();
    input.read(|chunk| {
        chunk.batch.try_for_each(|_, value| {
            if chunk.schema.value == DataType::Text {
                return visit(value);
            }
            text.clear();
            chunk.schema.value.render(value, &mut text);
            visit(&text)
        })
    })
}

pub(super) struct LongSum;

impl Reducer for LongSum {
    fn reduce(&self, _: &Context, input: &mut Sorted, output: &mut Emitter) -> Result<()> {
        let mut key = Vec::new();
        while let Some(first) = input.next_entry()? {
            first.key.clone_into(&mut key);
            let mut sum = long(first.value)? * i128::from(first.count);
            while let Some(entry) = input.next_in_group()? {
                sum += long(entry.value)? * i128::from(entry.count);
            }
            let overflow =
                |_| Failure::permanent(format!("the sum for {} overflows", excerpt(&key)));
            output.emit(&key, &i64::try_from(sum).map_err(overflow)?.to_be_bytes())?;
        }
        Ok(())
    }
}

fn long(payload: &[u8]) -> Result<i128> {
    let bytes =
        payload.try_into().map_err(|_| Failure::permanent("a count is not eight bytes long"))?;
    Ok(i64::from_be_bytes(bytes).into())
}
