//! The `-k` options of `KeyFieldBasedComparator` and `KeyFieldBasedPartitioner`.

use howdah_settings::Settings;
use serde::{Deserialize, Serialize};

/// Parts of a key, chosen as with sort(1): `-k2,2nr -k1.3,1.5`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyFields {
    separator: Vec<u8>,
    pub(super) specs: Vec<Spec>,
}

/// An option that is not of the form `-n`, `-r` or `-kF[.C][nr][,F[.C][nr]]`.
#[derive(Debug, thiserror::Error)]
#[error("{0} is not -n, -r or -kF[.C][nr][,F[.C][nr]], as in -k2,2nr")]
pub struct BadKeyFields(String);

/// One `-k` option. Fields and bytes count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Spec {
    first_field: u32,
    first_byte: u32,
    /// 0 for the end of the key.
    last_field: u32,
    /// 0 for the end of the field.
    last_byte: u32,
    pub(super) numeric: bool,
    pub(super) reverse: bool,
}

impl KeyFields {
    /// Parses options for keys whose fields `separator` divides. An empty one divides nothing.
    ///
    /// A bare `-n` or `-r` applies to every `-k` without flags of its own, or else to the whole key.
    pub fn parse(options: &str, separator: &[u8]) -> Result<KeyFields, BadKeyFields> {
        let mut whole = Spec { first_field: 1, first_byte: 1, ..Spec::default() };
        let mut specs = Vec::new();
        let mut words = options.split_whitespace();
        while let Some(word) = words.next() {
            let mut option = word.to_owned();
            if word == "-k" {
                option.extend(words.next());
            }
            let understood = match option.strip_prefix("-k") {
                Some(text) => Spec::parse(text).map(|spec| specs.push(spec)).is_some(),
                None => {
                    matches!(word.strip_prefix('-'), Some(flags) if whole.take_flags(flags).is_empty())
                }
            };
            if !understood {
                return Err(BadKeyFields(option));
            }
        }
        for spec in specs.iter_mut().filter(|spec| !spec.numeric && !spec.reverse) {
            (spec.numeric, spec.reverse) = (whole.numeric, whole.reverse);
        }
        if specs.is_empty() && !options.trim().is_empty() {
            specs.push(whole);
        }
        Ok(KeyFields { separator: separator.into(), specs })
    }

    /// Parses `options`, which stand for the setting `name`, with the job's field separator.
    pub(super) fn from_settings(
        settings: &Settings,
        name: &str,
        options: &str,
    ) -> howdah_settings::Result<KeyFields> {
        let separator = settings.get("mapreduce.map.output.key.field.separator").unwrap_or("\t");
        Self::parse(options, separator.as_bytes()).map_err(|error| settings.invalid(name, error))
    }

    /// The highest field number that the options name.
    pub fn highest_field(&self) -> u32 {
        self.specs.iter().map(|spec| spec.first_field.max(spec.last_field)).max().unwrap_or(0)
    }

    /// What divides the fields.
    pub fn separator(&self) -> &[u8] {
        &self.separator
    }

    /// The part of `key` that `spec` picks, or `None` if the key ends before it starts.
    ///
    /// As in Hadoop, a byte position may reach past its field into the following ones.
    #[inline]
    pub(super) fn select<'k>(&self, spec: &Spec, key: &'k [u8]) -> Option<&'k [u8]> {
        let field = self.skip_fields(key, 0, spec.first_field - 1)?;
        let start = field + spec.first_byte as usize - 1;
        if start >= key.len() {
            return None;
        }
        let last_field = match spec.last_field {
            0 => None,
            last if last >= spec.first_field => {
                self.skip_fields(key, field, last - spec.first_field)
            }
            last => self.skip_fields(key, 0, last - 1),
        };
        let end = last_field.and_then(|field| match spec.last_byte {
            0 => self.field_end(key, field),
            byte => Some(field + byte as usize),
        });
        Some(&key[start..end.unwrap_or(key.len()).clamp(start, key.len())])
    }

    /// Where the field starts that comes `count` after the one at `start`.
    #[inline]
    fn skip_fields(&self, key: &[u8], start: usize, count: u32) -> Option<usize> {
        (0..count)
            .try_fold(start, |start, _| Some(self.field_end(key, start)? + self.separator.len()))
    }

    /// Where the next separator is.
    #[inline]
    fn field_end(&self, key: &[u8], start: usize) -> Option<usize> {
        let rest = &key[start..];
        let len = match self.separator[..] {
            [] => None,
            // Fields are short, so a plain loop beats setting up a vector search.
            [separator] => rest.iter().position(|&byte| byte == separator),
            _ => rest.windows(self.separator.len()).position(|bytes| bytes == self.separator),
        };
        Some(start + len?)
    }
}

impl Spec {
    /// Parses what follows `-k`.
    fn parse(text: &str) -> Option<Spec> {
        let mut spec = Spec::default();
        let (first, last) = text.split_once(',').unwrap_or((text, "0"));
        let (field, byte) = spec.position(first)?;
        // Hadoop reads field 0 as field 1.
        (spec.first_field, spec.first_byte) = (field.max(1), byte.unwrap_or(1));
        let (field, byte) = spec.position(last)?;
        (spec.last_field, spec.last_byte) = (field, byte.unwrap_or(0));
        (spec.first_byte > 0).then_some(spec)
    }

    /// Parses `F[.C][nr]`, and takes on its flags.
    fn position(&mut self, text: &str) -> Option<(u32, Option<u32>)> {
        let numbers = self.take_flags(text);
        Some(match numbers.split_once('.') {
            Some((field, byte)) => (field.parse().ok()?, Some(byte.parse().ok()?)),
            None => (numbers.parse().ok()?, None),
        })
    }

    /// Takes on the flags that end `text`, and returns what comes before them.
    fn take_flags<'t>(&mut self, text: &'t str) -> &'t str {
        let rest = text.trim_end_matches(['n', 'r']);
        self.numeric |= text[rest.len()..].contains('n');
        self.reverse |= text[rest.len()..].contains('r');
        rest
    }
}
