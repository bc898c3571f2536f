//! How records are framed in a program's pipes, as the `stream.*` settings say.

use howdah_engine::{Result, Role};
use howdah_formats::{DataType, Schema};
use howdah_settings::Settings;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framing {
    /// A line with key, separator and value.
    Text,
    /// A line with the key.
    KeyOnly,
    /// Key and value, each after its length in four bytes.
    RawBytes,
    /// Key and value as typed objects.
    TypedBytes,
}

impl Framing {
    fn named(setting: &str, settings: &Settings) -> Result<Framing> {
        Ok(match settings.get(setting).unwrap_or("text").trim().to_ascii_lowercase().as_str() {
            "text" => Framing::Text,
            "keyonlytext" => Framing::KeyOnly,
            "rawbytes" => Framing::RawBytes,
            "typedbytes" => Framing::TypedBytes,
            _ => Err(settings.invalid(setting, "use text, keyonlytext, rawbytes or typedbytes"))?,
        })
    }

    pub fn schema(self) -> Schema {
        match self {
            Framing::Text => Schema::TEXT,
            Framing::KeyOnly => Schema { key: DataType::Text, value: DataType::Null },
            Framing::RawBytes => Schema { key: DataType::Bytes, value: DataType::Bytes },
            Framing::TypedBytes => {
                Schema { key: DataType::TypedBytes, value: DataType::TypedBytes }
            }
        }
    }
}

/// One direction of one program's traffic.
#[derive(Clone)]
pub(crate) struct Wire {
    pub framing: Framing,
    pub separator: Vec<u8>,
    /// How many fields of an output line are its key.
    pub key_fields: usize,
}

impl Wire {
    pub fn input(role: Role, settings: &Settings) -> Result<Wire> {
        Wire::named(if role == Role::Mapper { "map.input" } else { "reduce.input" }, settings)
    }

    pub fn output(role: Role, settings: &Settings) -> Result<Wire> {
        let map = Wire::named("map.output", settings)?;
        let reduce = Wire::named("reduce.output", settings)?;
        Ok(match role {
            Role::Mapper => map,
            Role::Reducer => reduce,
            // A combiner is written as a reducer, but its records stand in for the mapper's.
            Role::Combiner if map.separator == reduce.separator => map,
            Role::Combiner => Wire { framing: map.framing, ..reduce },
        })
    }

    /// The last of these lines, if none of them has the separator.
    pub fn bare_line<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        const LOOKED_AT: usize = 16 << 10;
        let start = &bytes[..bytes.len().min(LOOKED_AT)];
        let lines = start[..memchr::memrchr(b'\n', start)?].trim_ascii_end();
        let has_separator = memchr::memmem::find(start, &self.separator).is_some();
        let last = lines.rsplit(|&byte| byte == b'\n').next();
        last.filter(|_| self.framing == Framing::Text && !has_separator)
    }

    fn named(side: &str, settings: &Settings) -> Result<Wire> {
        let separator = settings.get(&format!("stream.{side}.field.separator"));
        Ok(Wire {
            framing: Framing::named(&format!("stream.{side}"), settings)?,
            separator: separator.filter(|text| !text.is_empty()).unwrap_or("\t").into(),
            key_fields: settings
                .parse(&format!("stream.num.{side}.key.fields"))?
                .unwrap_or(1)
                .max(1),
        })
    }
}
