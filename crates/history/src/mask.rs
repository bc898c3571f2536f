//! Keeps secrets out of what is stored.
//!
//! A secret is known by its place in the job's description: under a name that sounds like one, or
//! as the password of a URL. It is masked there, and remembered, so that it is masked again
//! wherever it turns up: in a split's path, a failure or a task's log. All of this works on JSON,
//! so it covers fields and kinds of program that this crate has never heard of.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

/// What is stored in place of a secret.
pub const MASK: &str = "********";

/// Shorter values, such as `1` or `false`, would be found all over text that has no secret in it.
const SHORTEST_SOUGHT: usize = 6;

/// The secrets of one job.
#[derive(Default)]
pub(crate) struct Secrets {
    /// The longest comes first, as it may hold another.
    sought: Vec<String>,
    found_any: bool,
}

impl Secrets {
    /// Masks and remembers the secrets in a part of a job's description.
    pub fn extract(&mut self, mut description: Value) -> Value {
        self.walk(&mut description);
        description
    }

    /// Writes `value` as a line of JSON, with none of the remembered secrets in its strings.
    pub fn write_line(&self, out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
        let formatter = Masking { sought: &self.sought, text: Vec::new(), is_key: false };
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, formatter))?;
        out.write_all(b"\n")
    }

    fn walk(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => {
                for place in places_of_secrets(text).into_iter().rev() {
                    self.remember(&text[place.clone()]);
                    text.replace_range(place, MASK);
                }
            }
            Value::Array(items) => {
                // A variable is a pair, and an option may be followed by its value.
                let is_pair = items.len() == 2;
                let mut follows_secret_name = false;
                for item in items {
                    let is_secret_name = item.as_str().is_some_and(|name| {
                        (is_pair || name.starts_with('-')) && sounds_secret(name)
                    });
                    self.walk_named(item, follows_secret_name);
                    follows_secret_name = is_secret_name;
                }
            }
            Value::Object(fields) => {
                for (name, value) in fields.iter_mut() {
                    self.walk_named(value, value.is_string() && sounds_secret(name));
                }
                // Streaming keeps a percent-encoded copy of each command, which no search would find.
                for (name, value) in fields {
                    if name.ends_with(".streamprocessor") && self.found_any {
                        *value = MASK.into();
                    }
                }
            }
            _ => {}
        }
    }

    fn walk_named(&mut self, value: &mut Value, has_secret_name: bool) {
        match value {
            Value::String(text) if has_secret_name && !text.is_empty() => {
                self.remember(text);
                *text = MASK.to_owned();
            }
            _ => self.walk(value),
        }
    }

    fn remember(&mut self, secret: &str) {
        self.found_any = true;
        if secret.len() >= SHORTEST_SOUGHT && !self.sought.iter().any(|known| known == secret) {
            self.sought.push(secret.to_owned());
            self.sought.sort_by_key(|secret| Reverse(secret.len()));
        }
    }
}

/// Whether a setting, variable or option of this name is likely to hold a secret.
fn sounds_secret(name: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "password",
        "passwd",
        "passphrase",
        "secret",
        "token",
        "credential",
        "credentials",
        "apikey",
        ".api.key",
        ".pass",
        ".pwd",
        ".auth",
        ".access.key.id",
    ];
    if !name.chars().all(is_name_part) {
        return false;
    }
    let dotted = name.to_ascii_lowercase().replace(['_', '-'], ".");
    name.ends_with("_KEY")
        || ENDINGS.iter().any(|ending| dotted.ends_with(ending))
        || howdah_settings::is_secret(&dotted)
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-')
}

/// Where `text` has the value of `NAME=value` or `--name value`, or a URL's password, in order.
fn places_of_secrets(text: &str) -> Vec<Range<usize>> {
    let mut places: Vec<Range<usize>> = Vec::new();
    for (at, mark) in text.match_indices(['=', ' ', ':']) {
        if places.last().is_some_and(|place| at < place.end) {
            continue;
        }
        let (before, after) = (&text[..at], &text[at + 1..]);
        let name = &before[before.trim_end_matches(is_name_part).len()..];
        let place = match mark {
            ":" => url_password(after),
            " " if !name.starts_with('-') => None,
            _ => sounds_secret(name).then(|| leading_value(after)),
        };
        let place = place.filter(|place| !place.is_empty());
        places.extend(place.map(|place| at + 1 + place.start..at + 1 + place.end));
    }
    places
}

/// The password in `//user:password@host`. As in old S3 URLs, it may hold slashes.
fn url_password(text: &str) -> Option<Range<usize>> {
    let url = text.strip_prefix("//")?.split(char::is_whitespace).next()?;
    let (user, rest) = url.split_once(':').filter(|(user, _)| !user.contains(['/', ',']))?;
    let first_part = rest.split('/').next()?;
    let length = match first_part.rfind('@') {
        Some(length) => length,
        // That was a port, and any `@` belongs to the path.
        None if first_part.parse::<u16>().is_ok() => return None,
        None => rest.find('@')?,
    };
    let start = "//".len() + user.len() + 1;
    Some(start..start + length)
}

/// The value that `text` starts with: what is in quotes, or else up to the next item.
fn leading_value(text: &str) -> Range<usize> {
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => 1..text[1..].find(quote).map_or(text.len(), |end| end + 1),
        _ => 0..text.find([' ', '\t', '\n', ',', ';', '&', '"', '\'']).unwrap_or(text.len()),
    }
}

/// Writes compact JSON, holding back each string until it has been searched for secrets.
struct Masking<'a> {
    sought: &'a [String],
    text: Vec<u8>,
    is_key: bool,
}

impl Formatter for Masking<'_> {
    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.is_key = true;
        CompactFormatter.begin_object_key(out, first)
    }

    fn end_object_key<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.is_key = false;
        Ok(())
    }

    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        _: &mut W,
        part: &str,
    ) -> io::Result<()> {
        self.text.write_all(part.as_bytes())
    }

    fn write_char_escape<W: Write + ?Sized>(&mut self, _: &mut W, c: CharEscape) -> io::Result<()> {
        CompactFormatter.write_char_escape(&mut self.text, c)
    }

    fn begin_string<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.text.clear();
        self.text.write_all(b"\"")
    }

    fn end_string<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.text.push(b'"');
        if self.is_key || self.sought.is_empty() {
            return out.write_all(&self.text);
        }
        let text: String = serde_json::from_slice(&self.text)?;
        let masked = self.sought.iter().fold(text, |text, secret| text.replace(secret, MASK));
        Ok(serde_json::to_writer(out, &masked)?)
    }
}
