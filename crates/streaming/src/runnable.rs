//! What is sure to keep a program from starting, found out before the job does.
//!
//! The system's own errors mislead here: a script whose first line ends in CR is "not found".

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Programs whose first argument, unless it is an option, is a script. Digits may follow the name.
const INTERPRETERS: [&str; 9] =
    ["python", "pypy", "perl", "ruby", "php", "node", "Rscript", "bash", "sh"];

/// The numbers by which ELF files name processors, with Rust's name for each family.
const MACHINES: [(u16, &str); 8] = [
    (3, "x86"),
    (62, "x86_64"),
    (40, "arm"),
    (183, "aarch64"),
    (8, "mips"),
    (21, "powerpc64"),
    (22, "s390x"),
    (243, "riscv64"),
];

/// Looks at a command's `words`. `folder` is like the one that it starts in, and `find` looks a
/// program up. A program that cannot be found or read is left for the system to judge.
pub(crate) fn check(
    words: &[&str],
    folder: Option<&Path>,
    find: &dyn Fn(&str) -> Option<PathBuf>,
) -> Result<(), String> {
    let Some((name, program)) = words.first().and_then(|name| Some((name, find(name)?))) else {
        return Ok(());
    };
    let in_folder = |path: &Path| match folder {
        None if path.is_relative() => None,
        _ => Some(folder.unwrap_or(Path::new("")).join(path)).filter(|path| path.exists()),
    };
    let mut start = Vec::new();
    if let Some(Ok(file)) = in_folder(&program).map(File::open) {
        let _ = file.take(256).read_to_end(&mut start);
    }
    if start.starts_with(b"\xef\xbb\xbf#!") {
        return Err(format!(
            "{name} starts with a byte-order mark, which hides its #! line\n  \
             likely fix: save it as UTF-8 without a BOM"
        ));
    }
    if let Some(rest) = start.strip_prefix(b"#!") {
        let line = rest.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let exists = |path: &str| in_folder(Path::new(path)).is_some();
        check_first_line(name, &String::from_utf8_lossy(line), exists, find)?;
    }
    if let Some(other) = foreign_machine(&start).filter(|_| !has_emulators()) {
        return Err(format!(
            "{name} is a binary for another machine: it was built for {other}, and this is {OS} \
             on {ARCH}\n  likely fix: compile it here"
        ));
    }
    let base = name.rsplit('/').next().unwrap_or(name);
    let base = base.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match words.get(1).filter(|word| !word.starts_with(['-', '+']) && word.contains('.')) {
        // Shells look for a script on PATH too.
        Some(script)
            if INTERPRETERS.contains(&base)
                && in_folder(Path::new(script)).or_else(|| find(script)).is_none() =>
        {
            Err(format!("there is no file {script} in the folder where the task starts"))
        }
        _ => Ok(()),
    }
}

/// Looks at what follows `#!`.
fn check_first_line(
    name: &str,
    line: &str,
    exists: impl Fn(&str) -> bool,
    find: &dyn Fn(&str) -> Option<PathBuf>,
) -> Result<(), String> {
    let words: Vec<_> = line.split([' ', '\t']).filter(|word| !word.is_empty()).collect();
    let (interpreter, is_there) = match words[..] {
        [] => return Ok(()),
        [env, "-S", program, ..] | [env, program, ..]
            if env.ends_with("/env") && exists(env) && !program.starts_with('-') =>
        {
            // With -S, a CR only ends a word.
            let program = if words[1] == "-S" { program.trim_end() } else { program };
            (program, program.contains(['=', '$']) || find(program).is_some())
        }
        [program, ..] => (program, exists(program)),
    };
    if interpreter.ends_with('\r') {
        return Err(format!(
            "the first line of {name} ends in CRLF, as Windows saves it, so the system looks for \
             {interpreter:?}\n  likely fix: save it with LF line ends, as `dos2unix {name}` does"
        ));
    }
    if is_there {
        return Ok(());
    }
    let instead = stand_in(interpreter, find);
    let instead = instead.map(|other| format!(", or make that line `#!/usr/bin/env {other}`"));
    Err(format!(
        "the first line of {name}, `#!{}`, names the interpreter {interpreter}, which is not \
         installed\n  likely fix: install it{}",
        line.trim_end(),
        instead.unwrap_or_default()
    ))
}

/// Why `find` finds no program of this name, and what might serve in its place.
pub(crate) fn why_missing(name: &str, find: &dyn Fn(&str) -> Option<PathBuf>) -> String {
    let path = Path::new(name);
    if path.is_absolute() && path.is_file() {
        return format!("{name} is not executable\n  likely fix: run `chmod +x {name}`");
    }
    let fix = if name.ends_with('\r') {
        Some("the name ends in CR; save the script that starts the job with LF line ends".into())
    } else if name.contains('=') {
        Some(format!("no shell reads the command, so set the variable with -cmdenv {name}"))
    } else {
        stand_in(name, find).map(|other| format!("write it as {other}"))
    };
    let fix = fix.map(|fix| format!("\n  likely fix: {fix}")).unwrap_or_default();
    let name = name.trim_end();
    format!("there is no program {name} among the shipped files or on PATH{fix}")
}

/// A program that is here under much the same name, as `python3` is for `/usr/bin/python`.
fn stand_in(program: &str, find: &dyn Fn(&str) -> Option<PathBuf>) -> Option<String> {
    let base = program.rsplit('/').next().unwrap_or(program);
    let newer = format!("{}3", base.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    [base.to_owned(), newer].into_iter().find(|other| find(other).is_some())
}

/// What a binary that starts like this was built for, if not for this machine.
fn foreign_machine(start: &[u8]) -> Option<&'static str> {
    match start {
        [0x7f, b'E', b'L', b'F', ..] if OS == "macos" => Some("Linux"),
        [0x7f, b'E', b'L', b'F', _, order, ..] => {
            let bytes = *start.get(18..)?.first_chunk()?;
            let number = if *order == 2 { u16::from_be_bytes } else { u16::from_le_bytes }(bytes);
            let (_, machine) = MACHINES.into_iter().find(|&(known, _)| known == number)?;
            let runs = matches!((ARCH, machine), ("x86_64", "x86") | ("aarch64", "arm"));
            (machine != ARCH && !runs).then_some(machine)
        }
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 0..20, ..] => {
            (OS != "macos").then_some("macOS")
        }
        [b'M', b'Z', ..] if start.contains(&0) => Some("Windows"),
        _ => None,
    }
}

/// Whether the kernel has been taught to run foreign binaries, as by QEMU or under WSL.
fn has_emulators() -> bool {
    let entries = fs::read_dir("/proc/sys/fs/binfmt_misc").into_iter().flatten().flatten();
    entries.into_iter().any(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        ["qemu", "rosetta", "wsl", "wine"].iter().any(|emulator| name.starts_with(emulator))
    })
}
