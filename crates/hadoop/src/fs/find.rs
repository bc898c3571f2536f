//! `-find`. Its only operator is "and", so an expression is a list of steps.

use std::io::Write;

use howdah_storage::{Location, Pattern};

use super::item::{below, reword};
use super::{Args, Failure, Result, Shell};

enum Step {
    Name(Pattern),
    /// The pattern is in lower case.
    NameInAnyCase(Pattern),
    /// Prints the path and this character.
    Print(char),
}

pub(super) fn find(shell: &mut Shell, args: &Args) -> Result {
    let path_count = args.operands.iter().take_while(|word| !word.starts_with('-')).count();
    let (paths, expression) = args.operands.split_at(path_count);
    let steps = parse(expression)?;
    shell.each(if paths.is_empty() { &["."] } else { paths }, |shell, top| {
        judge(shell, &steps, top.location().name(), || top.shown.clone())?;
        if top.status.is_dir { search(shell, &steps, top.location(), &top.shown) } else { Ok(()) }
    })
}

/// No step needs more than a name, so the walk asks for no more.
fn search(shell: &mut Shell, steps: &[Step], folder: &Location, shown: &str) -> Result {
    let names = shell.storage.names(folder).map_err(|error| reword(error.into(), folder, shown));
    for (name, is_folder) in shell.tolerate(names)?.unwrap_or_default() {
        judge(shell, steps, &name, || below(shown, &name))?;
        if is_folder {
            search(shell, steps, &folder.join(&name), &below(shown, &name))?;
        }
    }
    Ok(())
}

fn judge(shell: &mut Shell, steps: &[Step], name: &str, shown: impl Fn() -> String) -> Result {
    for step in steps {
        match step {
            Step::Name(pattern) if pattern.is_match(name) => {}
            Step::NameInAnyCase(pattern) if pattern.is_match(&name.to_lowercase()) => {}
            Step::Print(end) => write!(shell.out, "{}{end}", shown()).map_err(Failure::Output)?,
            _ => break,
        }
    }
    Ok(())
}

fn parse(expression: &[&str]) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    let mut words = expression.iter().copied();
    while let Some(word) = words.next() {
        let mut glob =
            || words.next().ok_or_else(|| Failure::usage(format!("{word} needs a glob")));
        match word {
            "-name" => steps.push(Step::Name(Pattern::new(glob()?)?)),
            "-iname" => steps.push(Step::NameInAnyCase(Pattern::new(&glob()?.to_lowercase())?)),
            "-print" => steps.push(Step::Print('\n')),
            "-print0" => steps.push(Step::Print('\0')),
            "-a" | "-and" | "(" | ")" => {}
            _ => return Err(Failure::Refused(format!("Unexpected argument: {word}"))),
        }
    }
    if !steps.iter().any(|step| matches!(step, Step::Print(_))) {
        steps.push(Step::Print('\n'));
    }
    Ok(steps)
}
