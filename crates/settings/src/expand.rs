//! `${name}` references inside values.

use std::env;

use crate::{Result, Settings, lookup, user_name};

/// How deep references may nest, as in Hadoop. A circle of references ends here.
const MAX_DEPTH: usize = 20;
/// How many references one value may lead to. Nested ones can multiply without bound.
const MAX_REFERENCES: usize = 1000;

impl Settings {
    /// Replaces `${setting}`, `${env.NAME}`, `${env.NAME:-fallback}`, `${user.name}`,
    /// `${user.home}` and `${user.dir}` in every value. A reference to nothing stays as written.
    ///
    /// Call it once, when all sources are in.
    pub fn expand(&mut self) -> Result<()> {
        let mut expanded = Vec::new();
        for (name, value) in self.iter().filter(|(_, value)| value.contains("${")) {
            let value = self.substitute(value, 0, &mut 0).ok_or_else(|| {
                self.invalid(name, "its ${…} references go round in a circle, or are too many")
            })?;
            expanded.push((name.to_owned(), value));
        }
        self.values.extend(expanded);
        Ok(())
    }

    fn substitute(&self, mut text: &str, depth: usize, references: &mut usize) -> Option<String> {
        if depth > MAX_DEPTH || *references > MAX_REFERENCES {
            return None;
        }
        let mut result = String::new();
        while let Some((before, after)) = text.split_once("${") {
            result.push_str(before);
            let known =
                after.split_once('}').and_then(|(name, rest)| Some((self.resolve(name)?, rest)));
            if let Some((value, rest)) = known {
                *references += 1;
                result.push_str(&self.substitute(&value, depth + 1, references)?);
                text = rest;
            } else {
                result.push_str("${");
                text = after;
            }
        }
        Some(result + text)
    }

    fn resolve(&self, name: &str) -> Option<String> {
        if let Some(variable) = name.strip_prefix("env.") {
            return resolve_variable(variable);
        }
        if let Some(value) = self.get(name) {
            return Some(value.to_owned());
        }
        match name {
            "user.name" => Some(user_name()),
            "user.home" => env::var("HOME").ok(),
            "user.dir" => env::current_dir().ok()?.into_os_string().into_string().ok(),
            "java.io.tmpdir" => env::temp_dir().into_os_string().into_string().ok(),
            "hadoop.tmp.dir" => Some("/tmp/hadoop-${user.name}".to_owned()),
            _ => Some(lookup(name)?.default.to_owned()).filter(|value| !value.is_empty()),
        }
    }
}

/// `NAME`, `NAME-fallback` (for an unset variable) or `NAME:-fallback` (for an empty one too).
fn resolve_variable(reference: &str) -> Option<String> {
    let Some((name, fallback)) = reference.split_once('-') else {
        return env::var(reference).ok();
    };
    let value = match name.strip_suffix(':') {
        Some(name) => env::var(name).ok().filter(|value| !value.is_empty()),
        None => env::var(name).ok(),
    };
    Some(value.unwrap_or_else(|| fallback.to_owned()))
}
