//! Commands about access and copies: `-chmod`, `-chown`, `-chgrp`, `-getfacl` and `-setrep`.

use std::num::NonZero;

use howdah_settings::Settings;
use howdah_storage::{Bare, Change, Storage};

use super::shell::Action;
use super::{Args, Failure, Item, Result, Shell, format};

const STICKY: u32 = 0o1000;
const EXECUTE: u32 = 0o111;

/// A mode of `chmod`: an octal number, or clauses such as `u+x,go=r`.
struct Mode(Vec<Clause>);

struct Clause {
    /// The bits that belong to the chosen classes of user.
    whose: u32,
    operator: char,
    bits: u32,
    /// `X`: execute too, for a folder or for a file that someone may execute.
    search: bool,
}

impl Mode {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Ok(bits) = u32::from_str_radix(text, 8) {
            let is_mode = matches!(text.trim_start_matches('+').len(), 3 | 4) && bits <= 0o1777;
            let clause = Clause { whose: 0o1777, operator: '=', bits, search: false };
            return is_mode.then(|| Self(vec![clause]));
        }
        text.split(',').map(|clause| Clause::parse(clause.trim())).collect::<Option<_>>().map(Self)
    }

    fn apply(&self, before: u32, is_dir: bool) -> u32 {
        self.0.iter().fold(before, |now, clause| {
            let search = clause.search && (is_dir || before & EXECUTE != 0);
            let bits = (clause.bits | if search { EXECUTE } else { 0 }) & clause.whose;
            match clause.operator {
                '+' => now | bits,
                '-' => now & !bits,
                _ => (now & !clause.whose) | bits,
            }
        })
    }
}

impl Clause {
    fn parse(text: &str) -> Option<Self> {
        let (classes, rest) = text.split_at(text.find(['+', '-', '='])?);
        let letters = &rest[1..];
        let class = |letter| match letter {
            'u' => Some(0o700),
            'g' => Some(0o070),
            'o' => Some(STICKY | 0o007),
            'a' => Some(STICKY | 0o777),
            _ => None,
        };
        let right = |letter| match letter {
            'r' => Some(0o444),
            'w' => Some(0o222),
            'x' => Some(EXECUTE),
            't' => Some(STICKY),
            'X' => Some(0),
            _ => None,
        };
        let classes = if classes.is_empty() { "a" } else { classes };
        Some(Self {
            whose: classes.chars().try_fold(0, |all, letter| Some(all | class(letter)?))?,
            operator: rest.chars().next()?,
            bits: letters.chars().try_fold(0, |all, letter| Some(all | right(letter)?))?,
            search: letters.contains('X'),
        })
    }
}

/// Makes `fs.permissions.umask-mode`, if set, govern the files that this process makes.
pub(super) fn apply_umask(settings: &Settings) -> Result {
    const NAME: &str = "fs.permissions.umask-mode";
    let Some(text) = settings.get(NAME) else { return Ok(()) };
    // In letters it names the rights that stay, as `u=rwx,g=r-x,o=` does.
    let symbolic = || Some(!Mode::parse(&text.replace('-', ""))?.apply(0o777, true));
    let mask = u32::from_str_radix(text.trim(), 8).ok().or_else(symbolic);
    let mask = mask.ok_or_else(|| settings.invalid(NAME, "it is not a umask, such as 022"))?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode((mask & 0o777) as _));
    Ok(())
}

/// A change to the paths after the first operand.
struct Changing<'a> {
    /// Whether it goes on to what they hold, though not through links, which lead to files that
    /// the user did not name.
    deep: bool,
    change: &'a (dyn Fn(&Storage, &Item) -> Result + Sync),
}

impl Changing<'_> {
    /// Makes the change, and tells `done` of each item in order, a folder before its content.
    fn run(&self, shell: &mut Shell, args: &Args, mut done: impl Action) -> Result {
        args.operands[1..].iter().try_for_each(|text| {
            let items = shell.gather(&[text], Bare::Default)?;
            self.apply(shell, &items, &mut done)
        })
    }

    fn apply(&self, shell: &mut Shell, items: &[Item], done: &mut dyn Action) -> Result {
        shell.at_once(items, self.change, |shell, item, outcome| {
            if shell.tolerate(outcome.map_err(|failure| item.reword(failure)))?.is_some() {
                done(shell, item)?;
            }
            if !self.deep || !item.status.is_dir {
                return Ok(());
            }
            let mut children = shell.children(item)?;
            children.retain(|child| !child.status.is_link);
            self.apply(shell, &children, done)
        })
    }
}

fn change_each(
    shell: &mut Shell,
    args: &Args,
    change: impl Fn(&Storage, &Item) -> Result + Sync,
) -> Result {
    Changing { deep: args.has("R"), change: &change }.run(shell, args, |_, _| Ok(()))
}

pub(super) fn chmod(shell: &mut Shell, args: &Args) -> Result {
    let text = args.operands[0];
    let mode = Mode::parse(text).ok_or_else(|| {
        Failure::usage(format!("chmod : mode '{text}' does not match the expected pattern."))
    })?;
    change_each(shell, args, |storage, item| {
        let bits = mode.apply(item.status.permissions, item.status.is_dir);
        if bits != item.status.permissions {
            storage.change(item.location(), Change::Permissions(bits))?;
        }
        Ok(())
    })
}

pub(super) fn chown(shell: &mut Shell, args: &Args) -> Result {
    let text = args.operands[0].trim();
    let (owner, group) = text.split_once(':').unwrap_or((text, ""));
    set_owner(shell, args, owner, group)
}

pub(super) fn chgrp(shell: &mut Shell, args: &Args) -> Result {
    set_owner(shell, args, "", args.operands[0].trim())
}

/// An empty name leaves that side as it is.
fn set_owner(shell: &mut Shell, args: &Args, owner: &str, group: &str) -> Result {
    if owner.is_empty() && group.is_empty() {
        let text = args.operands[0];
        return Err(Failure::usage(format!("'{text}' does not specify owner or group.")));
    }
    change_each(shell, args, |storage, item| {
        if !group.is_empty() && group != &*item.status.group {
            storage.change(item.location(), Change::Group(group))?;
        }
        if !owner.is_empty() && owner != &*item.status.owner {
            storage.change(item.location(), Change::Owner(owner))?;
        }
        Ok(())
    })
}

pub(super) fn setrep(shell: &mut Shell, args: &Args) -> Result {
    let illegal = |_| Failure::usage("Illegal replication, a positive integer expected");
    let copies: NonZero<u16> = args.operands[0].parse().map_err(illegal)?;
    let mut waited_for = Vec::new();
    let change = &|storage: &Storage, item: &Item| match item.status.is_dir {
        true => Ok(()),
        false => Ok(storage.change(item.location(), Change::Replication(copies.get()))?),
    };
    Changing { deep: true, change }.run(shell, args, |shell, item| {
        if !item.status.is_dir {
            shell.announce(format_args!("Replication {copies} set: {}", item.shown));
            waited_for.extend(args.has("w").then(|| item.shown.clone()));
        }
        Ok(())
    })?;
    waited_for.iter().try_for_each(|path| shell.print(format_args!("Waiting for {path} ... done")))
}

pub(super) fn getfacl(shell: &mut Shell, args: &Args) -> Result {
    shell.each_below(&args.operands, args.has("R"), |shell, item| {
        let (owner, group, bits) =
            (&item.status.owner, &item.status.group, item.status.permissions);
        shell.print(format_args!("# file: {}\n# owner: {owner}\n# group: {group}", item.shown))?;
        if bits & STICKY != 0 {
            shell.print(format_args!("# flags: --{}", &format::permissions(bits)[8..]))?;
        }
        let letters = format::permissions(bits & !STICKY);
        let (user, group, other) = (&letters[..3], &letters[3..6], &letters[6..]);
        shell.print(format_args!("user::{user}\ngroup::{group}\nother::{other}\n"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modes_change_the_bits_that_they_name() {
        for (mode, before, is_dir, after) in [
            ("750", 0o1777, true, 0o750),
            ("1777", 0, true, 0o1777),
            ("-w", 0o666, false, 0o444),
            ("u+x,u-w,go=", 0o644, false, 0o500),
            ("+t", 0o777, true, 0o1777),
            ("a+X", 0o644, false, 0o644),
            ("a+X", 0o744, false, 0o755),
            ("a+X", 0o644, true, 0o755),
        ] {
            assert_eq!(Mode::parse(mode).unwrap().apply(before, is_dir), after, "{mode}");
        }
    }

    #[test]
    fn other_texts_are_not_modes() {
        for text in ["", "999", "75", "4755", "u", "z+r", "u+q", "u+x,", "é+r"] {
            assert!(Mode::parse(text).is_none(), "{text}");
        }
    }
}
