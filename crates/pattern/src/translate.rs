//! From the syntax of `java.util.regex` to that of `fancy-regex`.
//!
//! Most of it is the same. What differs most is that Java's classes and its disregard of case are
//! ASCII unless a flag says otherwise. So this follows the flags, and spells out what they change.

use std::fmt::Write;
use std::str::Chars;

/// A pattern in Rust's syntax.
pub(crate) struct Translation {
    pub text: String,
    /// Whether it means the same to the `regex` crate, in a block of lines, if it compiles there.
    pub suits_blocks: bool,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    unicode_case: bool,
    unicode_classes: bool,
    dot_all: bool,
    unix_lines: bool,
    comments: bool,
}

/// The names of Java's `\p{…}` that Rust lacks: what each is in ASCII, and under `(?U)`.
const NAMED: [(&str, &str, &str); 13] = [
    ("Lower", "a-z", r"\p{Lowercase}"),
    ("Upper", "A-Z", r"\p{Uppercase}"),
    ("ASCII", r"\x00-\x7F", r"\x00-\x7F"),
    ("Alpha", "a-zA-Z", r"\p{Alphabetic}"),
    ("Digit", "0-9", r"\d"),
    ("Alnum", "a-zA-Z0-9", r"\p{Alphabetic}\d"),
    ("Punct", r"\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E", r"\p{P}"),
    ("Graph", r"\x21-\x7E", r"[^\s\p{Cc}\p{Cn}]"),
    ("Print", r"\x20-\x7E", r"[^\s\p{Cc}\p{Cn}]\p{Zs}"),
    ("Blank", r"\x20\t", r"\p{Zs}\t"),
    ("Cntrl", r"\x00-\x1F\x7F", r"\p{Cc}"),
    ("XDigit", "0-9a-fA-F", r"\d\p{Hex_Digit}"),
    ("Space", r"\x09-\x0D\x20", r"\s"),
];
const HORIZONTAL: &str = r"\p{Zs}\t\x{180E}";
const VERTICAL: &str = r"\x0A-\x0D\x85\x{2028}\x{2029}";

/// The same pattern for Rust, or why it is none.
pub(crate) fn translate(java: &str) -> Result<Translation, &'static str> {
    let out = Translation { text: String::new(), suits_blocks: true };
    let (flags, outer_flags, classes) = Default::default();
    let mut translator = Translator { rest: java.chars(), out, flags, outer_flags, classes };
    while let Some(next) = translator.rest.next() {
        translator.step(next)?;
    }
    Ok(translator.out)
}

struct Translator<'a> {
    rest: Chars<'a>,
    out: Translation,
    flags: Flags,
    /// What each open group restores at its end.
    outer_flags: Vec<Flags>,
    /// How many `[` are open.
    classes: usize,
}

impl<'a> Translator<'a> {
    fn step(&mut self, next: char) -> Result<(), &'static str> {
        match next {
            '\\' => return self.escape(),
            '#' if self.flags.comments => drop(self.until("\n")),
            _ if self.flags.comments && next.is_ascii_whitespace() => {}
            '[' => {
                self.classes += 1;
                let open = if self.eat("^") { "[^" } else { "[" };
                self.put(open);
                if self.eat("]") {
                    self.literal(']');
                }
            }
            ']' if self.classes > 0 => {
                self.classes -= 1;
                self.put("]");
            }
            '&' if self.classes > 0 && self.eat("&") => self.put("&&"),
            // Doubled, it would be Rust's difference of classes.
            '-' if self.classes > 0 && !self.out.text.ends_with(['-', '[']) => self.put("-"),
            _ if self.classes > 0 => self.literal(next),
            '(' => self.open_group(),
            ')' => {
                self.flags = self.outer_flags.pop().ok_or("a ) closes no group")?;
                self.put(")");
            }
            '.' if self.flags.dot_all => self.put("(?s:.)"),
            '.' if self.flags.unix_lines => self.put(r"[^\n]"),
            '.' => self.put(r"[^\n\r\x85\x{2028}\x{2029}]"),
            '*' | '+' | '?' | '{' => {
                self.out.text.push(next);
                if next == '{' {
                    let counts = self.until("}");
                    self.put(&format!("{counts}}}"));
                }
                // The regex crate would read a possessive quantifier as two greedy ones.
                self.out.suits_blocks &= !self.rest.as_str().starts_with('+');
            }
            '^' | '$' | '|' => self.out.text.push(next),
            _ => self.literal(next),
        }
        Ok(())
    }

    fn open_group(&mut self) {
        let outer = self.flags;
        let after = self.rest.as_str().strip_prefix('?').unwrap_or("(");
        let (letters, end) = after.split_at(after.find(|c| !"idmsuxU-".contains(c)).unwrap_or(0));
        if !end.starts_with([')', ':']) {
            self.outer_flags.push(outer);
            self.put("(");
            if self.eat("?") {
                // Marks of look-around, and the names of groups, are no literals.
                let rest = self.rest.as_str();
                let named = rest.starts_with('<') && !rest[1..].starts_with(['=', '!']);
                let len = if named { rest.find('>') } else { rest.find(|c| c != '<') };
                let (mark, rest) = rest.split_at(rest.ceil_char_boundary(len.unwrap_or(0) + 1));
                self.put(&format!("?{mark}"));
                self.rest = rest.chars();
            }
            return;
        }
        self.rest = end[1..].chars();
        let mut multi_line = "";
        let mut on = true;
        for letter in letters.chars() {
            match letter {
                '-' => on = false,
                'i' => self.flags.ignore_case = on,
                'd' => self.flags.unix_lines = on,
                's' => self.flags.dot_all = on,
                'x' => self.flags.comments = on,
                'u' => self.flags.unicode_case = on,
                'U' => (self.flags.unicode_classes, self.flags.unicode_case) = (on, on),
                _ => multi_line = if on { "(?m)" } else { "(?-m)" },
            }
        }
        self.out.suits_blocks &= multi_line != "(?-m)";
        if end.starts_with(':') {
            self.outer_flags.push(outer);
            self.put("(?:");
        }
        self.put(multi_line);
        if self.flags.ignore_case != outer.ignore_case {
            self.put(if outer.ignore_case { "(?-i)" } else { "(?i)" });
        }
    }

    fn escape(&mut self) -> Result<(), &'static str> {
        let letter = self.rest.next().ok_or("it ends in a backslash")?;
        let negated = letter.is_ascii_uppercase();
        match letter {
            'd' | 'D' => self.named_class("Digit", negated),
            's' | 'S' => self.named_class("Space", negated),
            'w' | 'W' if self.flags.unicode_classes => self.class(r"\w", negated),
            'w' | 'W' => self.class("a-zA-Z0-9_", negated),
            'h' | 'H' => self.class(HORIZONTAL, negated),
            'v' | 'V' => self.class(VERTICAL, negated),
            'p' | 'P' if self.eat("{") => {
                let name = self.until("}");
                self.named_class(name, negated);
            }
            'p' | 'P' => {
                let name = self.rest.next().ok_or("a class has no name")?;
                self.named_class(&name.to_string(), negated);
            }
            'R' => self.put(&format!(r"(?:\r\n|[{VERTICAL}])")),
            'Q' => self.until(r"\E").chars().for_each(|quoted| self.literal(quoted)),
            'x' if self.eat("{") => {
                let code = u32::from_str_radix(self.until("}"), 16).ok();
                self.code_point(code)?;
            }
            'x' | '0' | 'u' => {
                let mut code = match letter {
                    'x' => self.digits(16, 2),
                    '0' => self.digits(8, if self.rest.as_str() < "4" { 3 } else { 2 }),
                    _ => self.digits(16, 4),
                };
                if let Some(high @ 0xd800..0xdc00) = code
                    && self.eat(r"\u")
                {
                    let low = self.digits(16, 4).filter(|low| (0xdc00..0xe000).contains(low));
                    code = low.map(|low| 0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff));
                }
                self.code_point(code)?;
            }
            'c' => {
                let code = self.rest.next().map(|key| u32::from(key) ^ 0x40);
                self.code_point(code)?;
            }
            'e' => self.literal('\x1b'),
            'k' => {
                let name = self.until(">");
                self.put(&format!(r"\k{name}>"));
            }
            'A' | 'z' | 'Z' | 'G' => {
                self.out.suits_blocks = false;
                self.put(&format!(r"\{letter}"));
            }
            'a' | 'f' | 'n' | 'r' | 't' | 'b' | 'B' | '1'..='9' => self.put(&format!(r"\{letter}")),
            _ if letter.is_ascii_alphabetic() => return Err("it has an escape that is not known"),
            _ => self.literal(letter),
        }
        Ok(())
    }

    fn named_class(&mut self, name: &str, negated: bool) {
        match NAMED.iter().find(|known| known.0 == name) {
            Some((_, _, unicode)) if self.flags.unicode_classes => self.class(unicode, negated),
            Some((_, ascii, _)) => self.class(ascii, negated),
            None => self.class(&format!(r"\p{{{name}}}"), negated),
        }
    }

    fn class(&mut self, members: &str, negated: bool) {
        self.put(&format!("[{}{members}]", if negated { "^" } else { "" }));
    }

    fn code_point(&mut self, code: Option<u32>) -> Result<(), &'static str> {
        self.literal(code.and_then(char::from_u32).ok_or("an escape names no character")?);
        Ok(())
    }

    fn literal(&mut self, literal: char) {
        let Flags { ignore_case, unicode_case, .. } = self.flags;
        let text = &mut self.out.text;
        // Writing to a string cannot fail.
        let _ = match literal {
            'a'..='z' | 'A'..='Z' | '0'..='9' => write!(text, "{literal}"),
            '\0'..='\x7f' => write!(text, r"\x{:02X}", u32::from(literal)),
            _ if ignore_case && !unicode_case && self.classes == 0 => {
                write!(text, "(?-i:{literal})")
            }
            _ => write!(text, "{literal}"),
        };
    }

    /// Takes up to `most` digits.
    fn digits(&mut self, radix: u32, most: usize) -> Option<u32> {
        let rest = self.rest.as_str();
        let len = rest.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        self.rest = rest[len..].chars();
        u32::from_str_radix(&rest[..len], radix).ok()
    }

    /// Takes `text` if it comes next.
    fn eat(&mut self, text: &str) -> bool {
        self.rest.as_str().strip_prefix(text).map(|rest| self.rest = rest.chars()).is_some()
    }

    /// Takes all up to and with `end`, or all that is left, and returns what came before it.
    fn until(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.as_str().split_once(end).unwrap_or((self.rest.as_str(), ""));
        self.rest = rest.chars();
        taken
    }

    fn put(&mut self, text: &str) {
        self.out.text.push_str(text);
    }
}
