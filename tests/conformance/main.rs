//! Runs each script under `cases/` and compares what it prints with the `.out` file beside it.

#[path = "../support/mod.rs"]
mod support;

mod library_program;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use bstr::ByteSlice;
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use support::Sandbox;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance");

/// Programs that some cases call and that a machine may lack.
const OUTSIDE_PROGRAMS: &[&str] =
    &["bzip2", "g++", "iconv", "javac", "mvn", "perl", "php", "ps", "python3", "rev"];

/// What an object store cannot do.
const NOT_ON_S3: &[&str] =
    &["fs/append-and-truncate", "fs/stat-and-chmod", "tools/distcp-preserves"];

/// Folders that run only with `--ignored`: they run Maven, move gigabytes, break the service, or
/// need 690 MB of jars.
const ON_REQUEST: &[&str] = &["java-slow/", "limits/", "outage/", "s3a/"];

/// Folders whose cases need a scheduler, and the whole of its cluster.
const ON_A_CLUSTER: &[&str] = &["cluster", "slurm", "yarn"];

fn main() -> ExitCode {
    let runner = library_program::start();
    if let [_, flag, input, output] = &env::args().collect::<Vec<_>>()[..]
        && flag == library_program::FLAG
    {
        library_program::run(&runner, input, output).unwrap();
        return ExitCode::SUCCESS;
    }
    let mut trials = Vec::new();
    for folder in sorted_entries(&Path::new(HERE).join("cases")) {
        for case in sorted_entries(&folder) {
            if case.extension().is_some_and(|extension| extension == "sh") {
                let name = Path::new(folder.file_name().unwrap()).join(case.file_stem().unwrap());
                let name = name.display().to_string();
                let on_request = ON_REQUEST.iter().any(|folder| name.starts_with(folder));
                if suits_service(&name) {
                    let trial = Trial::ignorable_test(name, move || run(&case));
                    trials.push(trial.with_ignored_flag(on_request));
                }
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// The URL under which the cases keep their data, unless that is the embedded store.
fn root() -> Option<String> {
    env::var("CONFORMANCE_ROOT").or_else(|_| env::var("SERVICE_ROOT")).ok()
}

fn suits_service(case: &str) -> bool {
    let is = |scheme| root().is_some_and(|root| root.starts_with(scheme));
    match case.split('/').next() {
        Some("cluster") => env::var_os("SERVICE_SCHEDULER").is_some(),
        Some(own @ ("slurm" | "yarn")) => {
            env::var("SERVICE_SCHEDULER").is_ok_and(|name| name == own)
        }
        Some("hdfs" | "outage") => is("hdfs:"),
        Some("s3" | "s3a") => is("s3a:"),
        Some("java") => !is("s3a:"),
        Some("java-better" | "java-slow") => root().is_none(),
        Some("remote") => is("hdfs:") || is("s3a:"),
        _ => !(is("s3a:") && NOT_ON_S3.contains(&case)),
    }
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()).collect();
    paths.sort();
    paths
}

fn run(case: &Path) -> Result<Completion, Failed> {
    let script = fs::read_to_string(case)?;
    let folder = case.parent().and_then(Path::file_name).unwrap();
    let is_java = folder.to_string_lossy().starts_with("java");
    if let Some(needed) = missing_program(&script).or(is_java.then(missing_for_java).flatten()) {
        let reason = format!("needs {needed}");
        return match env::var_os("CI") {
            Some(_) => Err(reason.into()),
            None => Ok(Completion::ignored_with(reason)),
        };
    }
    let sandbox = Sandbox::new();
    let data_folder = match root() {
        Some(root) => format!("{}/{}", root.trim_end_matches('/'), sandbox.name()),
        None => sandbox.name(),
    };
    static CLUSTER: Mutex<()> = Mutex::new(());
    let is_on_cluster = ON_A_CLUSTER.iter().any(|name| folder == *name);
    let _turn = is_on_cluster.then(|| CLUSTER.lock().unwrap_or_else(PoisonError::into_inner));
    let helpers = if is_on_cluster { r#". "${0%/*}/cluster.sh";"# } else { "" };
    let mut shell = sandbox.shell(&format!(r#"{helpers} . "$1""#));
    shell.env("HARNESS", env::current_exe()?);
    shell.envs(env::var_os("SERVICE_CONF").map(|folder| ("HADOOP_CONF_DIR", folder)));
    let ended = support::finish(shell.arg(case).env("D", &data_folder));
    let printed = ended.stdout.replace(&data_folder, "$D");
    let expected = fs::read(case.with_extension("out"))?;
    if printed == expected {
        return Ok(Completion::Completed);
    }
    let [expected, printed, stderr] = [expected, printed, ended.stderr].map(bstr::BString::from);
    Err(format!("--- expected\n{expected}--- printed\n{printed}--- stderr\n{stderr}").into())
}

fn missing_for_java() -> Option<&'static str> {
    let jars = "HOWDAH_HADOOP_JARS, set to a folder that `howdah setup java` has filled";
    missing_program("javac").or(env::var_os("HOWDAH_HADOOP_JARS").is_none().then_some(jars))
}

fn missing_program(script: &str) -> Option<&str> {
    let path = env::var_os("PATH").unwrap_or_default();
    script
        .split(|c: char| !c.is_alphanumeric() && c != '+')
        .filter(|word| OUTSIDE_PROGRAMS.contains(word))
        .find(|program| !env::split_paths(&path).any(|folder| folder.join(program).is_file()))
}
