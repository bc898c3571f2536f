//! `FieldSelectionMapReduce`: `cut`, with reordering, on both sides of the sort.
//!
//! A spec such as `2,1:0,3-` lists the key's fields, a colon, and the value's. Fields count from 0.

use std::num::ParseIntError;
use std::ops::RangeInclusive;

use bstr::ByteSlice;
use howdah_engine::{Context, Emitter, Mapper, Records, Reducer, Result, Role, Sorted};
use howdah_formats::{DataType, InputFormat, Schema};
use howdah_settings::Settings;

pub(super) struct FieldSelection {
    separator: Vec<u8>,
    key: Selection,
    value: Selection,
}

impl FieldSelection {
    pub fn new(role: Role, settings: &Settings) -> Result<Self> {
        const SEPARATOR: &str = "mapreduce.fieldsel.data.field.separator";
        let name = match role {
            Role::Mapper => "mapreduce.fieldsel.map.output.key.value.fields.spec",
            _ => "mapreduce.fieldsel.reduce.output.key.value.fields.spec",
        };
        let separator = settings.get(SEPARATOR).unwrap_or("\t");
        if separator.is_empty() {
            return Err(settings.invalid(SEPARATOR, "it must not be empty").into());
        }
        let mut sides = settings.get(name).unwrap_or_default().split(':').map(Selection::parse);
        let mut side = || {
            let bad =
                |_| settings.invalid(name, "expected field numbers below 65536, as in 2,1:0,3-");
            sides.next().unwrap_or(Ok(Selection::default())).map_err(bad)
        };
        // As in Hadoop, a key has no open end, and a mapper without a key emits its value as one.
        let (mut key, mut value) = (Selection { rest: None, ..side()? }, side()?);
        if role == Role::Mapper && key.is_empty() {
            key = std::mem::take(&mut value);
        }
        Ok(Self { separator: separator.into(), key, value })
    }

    /// A reducer leaves out a side that selects nothing, and with it the tab.
    pub fn schema(&self, role: Role) -> Schema {
        let data_type = |side: &Selection| match role {
            Role::Reducer if side.is_empty() => DataType::Null,
            _ => DataType::Text,
        };
        Schema { key: data_type(&self.key), value: data_type(&self.value) }
    }

    fn emit(&self, line: &[u8], times: u64, output: &mut Emitter) -> Result<()> {
        let mut fields: Vec<_> = line.split_str(&self.separator).collect();
        // Java's `split` drops empty fields at the end.
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        let [key, value] =
            [&self.key, &self.value].map(|side| bstr::join(&self.separator, side.pick(&fields)));
        (0..times).try_for_each(|_| output.emit(&key, &value))
    }
}

impl Mapper for FieldSelection {
    fn map(&self, _: &Context, input: &mut Records, output: &mut Emitter) -> Result<()> {
        let key_is_offset = matches!(
            input.format(),
            Some(InputFormat::Text { .. } | InputFormat::ShortText { .. })
        );
        let mut line = Vec::new();
        input.read(|chunk| {
            chunk.batch.try_for_each(|key, value| {
                line.clear();
                // Hadoop puts no separator between the two.
                if !key_is_offset {
                    chunk.schema.key.render(key, &mut line);
                }
                chunk.schema.value.render(value, &mut line);
                self.emit(&line, 1, output)
            })
        })
    }
}

impl Reducer for FieldSelection {
    fn reduce(&self, _: &Context, input: &mut Sorted, output: &mut Emitter) -> Result<()> {
        let mut key = Vec::new();
        while let Some(entry) = input.next_entry()? {
            if entry.starts_group {
                entry.key.clone_into(&mut key);
            }
            self.emit(&[&key, &self.separator, entry.value].concat(), entry.count, output)?;
        }
        Ok(())
    }
}

/// One side of a spec.
#[derive(Default)]
struct Selection {
    listed: Vec<RangeInclusive<u16>>,
    /// After those come all fields from this one on.
    rest: Option<u16>,
}

impl Selection {
    fn parse(spec: &str) -> Result<Self, ParseIntError> {
        let mut selection = Self::default();
        for item in spec.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            let first = if first.is_empty() { 0 } else { first.parse()? };
            match last {
                "" => selection.rest = Some(first),
                last => selection.listed.push(first..=last.parse()?),
            }
        }
        Ok(selection)
    }

    fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.rest.is_none()
    }

    /// A listed field that a line lacks is empty.
    fn pick<'a>(&self, fields: &[&'a [u8]]) -> impl Iterator<Item = &'a [u8]> {
        let listed = self.listed.iter().cloned().flatten();
        let rest = self.rest.and_then(|first| fields.get(first.into()..)).unwrap_or_default();
        listed
            .map(|index| fields.get(usize::from(index)).copied().unwrap_or_default())
            .chain(rest.iter().copied())
    }
}
