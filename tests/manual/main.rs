//! Runs the commands of the manual: each page in one shell, with an empty home folder, beside a copy
//! of `samples/`. `page.rs` says how to write and mark a block.

mod page;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use fancy_regex::Regex;
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use page::{Action, Step};
use support::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What a block may need besides a service, and the command that tells whether it is there.
const TOOLS: &[(&str, &str)] = &[
    ("java", r#"test -n "$HOWDAH_HADOOP_JARS" && command -v javac"#),
    ("clients", "python3 -c 'import luigi, mrjob'"),
];

/// The services of `scripts/with-service`. Under one, only the blocks that need it run.
const SERVICES: &[&str] = &["hdfs", "s3", "yarn", "slurm"];

/// `cargo run` gives way to the binary under test. `scripts/installs` tries `cargo install`.
const PRELUDE: &str = r#"
cp -R "$CHECKOUT/samples" .
mkdir tests && cp -R "$CHECKOUT/tests/clients" tests
cargo() {
    case $* in
        'run --release -- '*) howdah "${@:4}" ;;
        'test --workspace' | 'install --locked --path .') ;;
        *) echo "cargo $* cannot run here" >&2 && false ;;
    esac
}
trap 'echo "stopped at line $page_line" >&2' ERR
set -e -o pipefail
"#;

fn main() -> ExitCode {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let pages = docs.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]);
    let trials = pages.map(|name| Trial::ignorable_test(name.clone(), move || run(&name)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn run(name: &str) -> Result<Completion, Failed> {
    let path = Path::new(ROOT).join(name);
    let text = fs::read_to_string(&path)?;
    check_links(&text, &path)?;

    let service = env::var("SERVICE").ok();
    let (mut steps, mut lacking) = (Vec::new(), None);
    for step in page::steps(&text)? {
        let is_wanted = match step.needs {
            _ if matches!(step.action, Action::Write { .. }) => true,
            Some(need) if SERVICES.contains(&need) => service.as_deref() == Some(need),
            _ if service.is_some() => false,
            Some(tool) if !is_installed(tool)? => {
                lacking = Some(format!("some of it needs {tool}"));
                false
            }
            _ => true,
        };
        steps.extend(is_wanted.then_some(step));
    }
    perform(&steps)?;
    match lacking {
        None => Ok(Completion::Completed),
        Some(reason) if env::var_os("CI").is_some() => Err(reason.into()),
        Some(reason) => Ok(Completion::ignored_with(reason)),
    }
}

fn is_installed(tool: &str) -> Result<bool, Failed> {
    let (_, probe) =
        TOOLS.iter().find(|(name, _)| *name == tool).ok_or(format!("what is `needs {tool}`?"))?;
    Ok(Command::new("sh").args(["-c", probe]).output()?.status.success())
}

fn perform(steps: &[Step]) -> Result<(), Failed> {
    let (sandbox, printed) = (Sandbox::new(), tempfile::tempdir()?);
    let mut script = PRELUDE.to_owned();
    for Step { line, action, .. } in steps {
        script += &format!("page_line={line}\n");
        script += &match action {
            Action::Write { name, text } => format!("cat >{name} <<'END'\n{text}END\n"),
            Action::Run(commands) => commands.clone(),
            Action::Show { command, .. } => {
                format!("{{\n{command}}} >\"$PRINTED/{line}\" 2>&1 || true\n")
            }
        };
    }
    let mut shell = sandbox.shell(&script);
    shell.env("CHECKOUT", ROOT).env("PRINTED", printed.path());
    if env::var_os("SERVICE").is_some() {
        shell.envs(env::var_os("HADOOP_CONF_DIR").map(|folder| ("HADOOP_CONF_DIR", folder)));
    }
    let ended = support::finish(&mut shell);
    if !ended.status.success() {
        return Err(String::from_utf8_lossy(&ended.stderr).into());
    }
    for Step { line, action, .. } in steps {
        if let Action::Show { shown, .. } = action {
            let printed = fs::read_to_string(printed.path().join(line.to_string()))?;
            if !page::agrees(shown, &printed) {
                return Err(format!("line {line} shows\n{shown}but it printed\n{printed}").into());
            }
        }
    }
    Ok(())
}

/// Every link within the project must lead to a file, and to a heading if it names one.
fn check_links(text: &str, page: &Path) -> Result<(), Failed> {
    for link in Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)")?.captures_iter(text) {
        let link = link?;
        let file = if link[1].is_empty() { page.to_owned() } else { page.with_file_name(&link[1]) };
        let leads_somewhere = match link.get(2) {
            Some(anchor) => fs::read_to_string(file)
                .is_ok_and(|text| page::anchors(&text).any(|found| found == anchor.as_str())),
            None => file.exists(),
        };
        if !leads_somewhere {
            return Err(format!("the link {} leads nowhere", &link[0][1..]).into());
        }
    }
    Ok(())
}
