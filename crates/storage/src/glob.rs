//! Hadoop's globs: `*`, `?`, `[a-c]`, `[^a]` or `[!a]`, `{a,b/c}` and `\` to quote.
//!
//! Braces are expanded first, since they may hold slashes. Each name of the path is then matched
//! against one listing. Glob libraries do not fit: their `?` and `[…]` match a byte, or they lack
//! braces and quoting.

use std::ops::RangeInclusive;

use crate::{Bare, Error, Location, Result, Status, Storage};

/// The most alternatives that the braces of one glob may stand for.
const MAX_ALTERNATIVES: usize = 100_000;

/// Cuts a list of paths at its commas, apart from those in a glob's `{a,b}` or after a backslash.
pub fn split_paths(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut escaped) = (0_u32, false);
    list.split(move |c| {
        let plain = !escaped;
        escaped = plain && c == '\\';
        match c {
            '{' if plain => depth += 1,
            '}' if plain => depth = depth.saturating_sub(1),
            _ => {}
        }
        plain && c == ',' && depth == 0
    })
}

impl Storage {
    /// Describes all that a path or glob matches, in order of path. No match gives an empty list.
    ///
    /// A file that is really called `a[1].txt` is found too: ahead of any match under
    /// [`Bare::Local`], where a shell has expanded globs already, and otherwise when nothing matches.
    pub fn glob(&self, text: &str, bare: Bare) -> Result<Vec<Status>> {
        let literal = || self.find(&self.resolve(text, bare)?);
        if !text.contains(['*', '?', '[', '{', '\\']) {
            return Ok(Vec::from_iter(literal()?));
        }
        if bare == Bare::Local
            && let Ok(Some(status)) = literal()
        {
            return Ok(vec![status]);
        }
        let (start, path) = self.split(text, bare)?;
        let found = self.matches(&start, path);
        if found.as_ref().is_ok_and(|found| !found.is_empty()) {
            return found;
        }
        literal().ok().flatten().map_or(found, |status| Ok(vec![status]))
    }

    fn matches(&self, start: &Location, glob: &str) -> Result<Vec<Status>> {
        let mut found = Vec::new();
        for path in expand_braces(glob)? {
            let names = path.split('/').filter(|name| !name.is_empty());
            let names: Vec<_> = names.map(tokens).collect::<Result<_>>()?;
            self.descend(start, &names, &mut found)?;
        }
        found.sort_by(|a, b| a.location.cmp(&b.location));
        found.dedup_by(|a, b| a.location == b.location);
        Ok(found)
    }

    fn descend(&self, from: &Location, names: &[Vec<Token>], out: &mut Vec<Status>) -> Result<()> {
        let Some((name, rest)) = names.split_first() else {
            out.extend(self.find(from)?);
            return Ok(());
        };
        if let Some(literal) = name.iter().map(Token::literal).collect::<Option<String>>() {
            return self.descend(&from.join(&literal), rest, out);
        }
        let entries = match self.list(from) {
            Err(error) if error.is_not_found() => return Ok(()),
            entries => entries?,
        };
        for entry in entries.into_iter().filter(|entry| is_match(name, entry.location.name())) {
            if rest.is_empty() {
                out.push(entry);
            } else if entry.is_dir {
                self.descend(&entry.location, rest, out)?;
            }
        }
        Ok(())
    }
}

/// A glob for a single name.
#[derive(Debug)]
pub struct Pattern(Vec<Vec<Token>>);

impl Pattern {
    /// Parses a glob.
    pub fn new(glob: &str) -> Result<Self> {
        expand_braces(glob)?.iter().map(|glob| tokens(glob)).collect::<Result<_>>().map(Self)
    }

    /// Whether the whole of `name` matches.
    pub fn is_match(&self, name: &str) -> bool {
        self.0.iter().any(|tokens| is_match(tokens, name))
    }
}

#[derive(Debug)]
enum Token {
    Char(char),
    Set { negated: bool, ranges: Vec<RangeInclusive<char>> },
    Star,
}

impl Token {
    fn literal(&self) -> Option<char> {
        if let Self::Char(c) = self { Some(*c) } else { None }
    }

    fn accepts(&self, c: char) -> bool {
        match self {
            Self::Char(wanted) => c == *wanted,
            Self::Set { negated, ranges } => ranges.iter().any(|r| r.contains(&c)) != *negated,
            Self::Star => true,
        }
    }
}

fn illegal(glob: &str, problem: &str) -> Error {
    Error::bad_path(glob, format!("Illegal file pattern: {problem}"))
}

/// The brace-free globs that `glob` stands for.
fn expand_braces(glob: &str) -> Result<Vec<String>> {
    let (mut done, mut open) = (Vec::new(), vec![glob.to_owned()]);
    while let Some(text) = open.pop() {
        match first_group(&text).ok_or_else(|| illegal(glob, "Unclosed group"))?.as_slice() {
            marks @ [first, .., last] => {
                let (before, after) = (&text[..*first], &text[last + 1..]);
                let choices = marks.windows(2).map(|pair| &text[pair[0] + 1..pair[1]]);
                open.extend(choices.map(|choice| [before, choice, after].concat()));
            }
            _ => done.push(text),
        }
        if done.len() + open.len() > MAX_ALTERNATIVES {
            return Err(illegal(glob, &format!("over {MAX_ALTERNATIVES} alternatives")));
        }
    }
    Ok(done)
}

/// The offsets of the first group's braces and commas, if any; `None` if it is not closed.
fn first_group(glob: &str) -> Option<Vec<usize>> {
    let (mut marks, mut depth, mut in_set) = (Vec::new(), 0, false);
    let mut chars = glob.char_indices();
    while let Some((offset, c)) = chars.next() {
        match (c, depth) {
            ('\\', _) => drop(chars.next()),
            ('[' | ']', _) => in_set = c == '[',
            _ if in_set => {}
            ('{', 0) | (',', 1) => {
                marks.push(offset);
                depth = 1;
            }
            ('{', _) => depth += 1,
            ('}', 1) => {
                marks.push(offset);
                return Some(marks);
            }
            ('}', 2..) => depth -= 1,
            _ => {}
        }
    }
    marks.is_empty().then_some(marks)
}

fn tokens(glob: &str) -> Result<Vec<Token>> {
    let mut chars = glob.chars().peekable();
    let mut tokens = Vec::new();
    let unclosed = || illegal(glob, "Unclosed character class");
    while let Some(c) = chars.next() {
        tokens.push(match c {
            '*' => Token::Star,
            '?' => Token::Set { negated: true, ranges: Vec::new() },
            '\\' => Token::Char(chars.next().ok_or_else(|| illegal(glob, "Missing escaped char"))?),
            '[' => {
                let negated = chars.next_if(|c| matches!(c, '^' | '!')).is_some();
                let mut ranges: Vec<RangeInclusive<char>> = Vec::new();
                loop {
                    let member = match (chars.next().ok_or_else(unclosed)?, ranges.last_mut()) {
                        (']', Some(_)) => break,
                        ('-', Some(range)) if chars.peek() != Some(&']') => {
                            *range = *range.start()..=chars.next().ok_or_else(unclosed)?;
                            if range.is_empty() {
                                return Err(illegal(glob, "Illegal character range"));
                            }
                            continue;
                        }
                        ('\\', _) => chars.next().ok_or_else(unclosed)?,
                        (member, _) => member,
                    };
                    ranges.push(member..=member);
                }
                Token::Set { negated, ranges }
            }
            _ => Token::Char(c),
        });
    }
    Ok(tokens)
}

/// On a mismatch only the latest star takes one more character, so no pattern takes long.
fn is_match(mut tokens: &[Token], name: &str) -> bool {
    let mut chars = name.chars();
    let mut latest_star = None;
    loop {
        if let [Token::Star, rest @ ..] = tokens {
            tokens = rest;
            latest_star = Some((rest, chars.clone()));
            continue;
        }
        match (tokens, chars.next(), &mut latest_star) {
            ([], None, _) => return true,
            ([token, rest @ ..], Some(c), _) if token.accepts(c) => tokens = rest,
            (_, Some(_), Some((after_star, untaken))) => {
                untaken.next();
                (tokens, chars) = (*after_star, untaken.clone());
            }
            _ => return false,
        }
    }
}
