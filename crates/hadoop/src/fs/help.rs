//! `-help` and `-usage`, written from the table of commands.

use super::table::{self, COMMANDS, Command};
use super::{Args, Failure, Result, Shell};

const PREFIX: &str = "Usage: hadoop fs [generic options]";
const GENERIC_OPTIONS: &str = "Generic options: -D <name=value>, -conf <file>, -fs <default URL>";

fn current() -> impl Iterator<Item = &'static Command> {
    COMMANDS.iter().filter(|command| command.replaced_by.is_none())
}

fn synopsis(command: &Command) -> String {
    format!("-{} {}", command.name, command.usage)
}

pub(super) fn usage_line(command: &Command) -> String {
    format!("{PREFIX} {}", synopsis(command))
}

/// Every command with its options.
pub(crate) fn overview() -> String {
    let lines: String = current().map(|command| format!("\t[{}]\n", synopsis(command))).collect();
    format!("{PREFIX}\n{lines}\n{GENERIC_OPTIONS}\n")
}

fn description(command: &Command) -> String {
    format!("{} :\n  {}", synopsis(command), command.help.replace('\n', "\n  "))
}

pub(super) fn usage(shell: &mut Shell, args: &Args) -> Result {
    if args.operands.is_empty() {
        return shell.print(overview().trim_end());
    }
    args.operands.iter().try_for_each(|name| shell.print(usage_line(named(name)?)))
}

pub(super) fn help(shell: &mut Shell, args: &Args) -> Result {
    if args.operands.is_empty() {
        shell.print(overview().trim_end())?;
        return current()
            .try_for_each(|command| shell.print(format_args!("\n{}", description(command))));
    }
    args.operands.iter().try_for_each(|name| shell.print(description(named(name)?)))
}

fn named(name: &str) -> Result<&'static Command> {
    table::find(name.trim_start_matches('-'))
        .ok_or_else(|| Failure::usage(format!("`{name}': Unknown command")))
}
