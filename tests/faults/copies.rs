//! An interrupted copy or move never loses its source, nor leaves a short file under a final name.

use bstr::ByteSlice;
use fastrand::Rng;

use crate::scene::{Files, STORAGE_CALLS, Scene, some_error};

const STORE: &str = "../home/store";

/// The arguments of `hadoop fs`, the folders of its source and its target, and whether it moves.
const COMMANDS: &[(&str, &str, &str, bool)] = &[
    ("-put from /to", ".", STORE, false),
    ("-put -f from/* /to", ".", STORE, false),
    ("-get /from to", STORE, ".", false),
    ("-cp /from /to", STORE, STORE, false),
    ("-cp -f '/from/*' /to", STORE, STORE, false),
    ("-mv /from /to", STORE, STORE, true),
    ("-mv '/from/*' /to", STORE, STORE, true),
    ("-moveFromLocal from /to", ".", STORE, true),
    ("-moveFromLocal from/* /to", ".", STORE, true),
];

fn interrupted(random: &mut Rng, fault: &str) -> &'static str {
    let &(arguments, source, target, moves) = random.choice(COMMANDS).unwrap();
    let (from, to) = (format!("{source}/from"), format!("{target}/to"));
    let content = |name: &str| (name.to_owned(), name.repeat(random.usize(1..100_000)).into());
    let files: Files = ["a", "b", "c/d", "c/e", "c/f/g"].map(content).into();
    // With -f, one of the files takes the place of another.
    let mut earlier = Files::new();
    earlier.extend(arguments.contains("-f").then(|| ("a".to_owned(), b"earlier".to_vec())));

    let scene = Scene::new();
    let reset = || {
        scene.succeed(&format!("hadoop fs -test -d / && rm -rf {from} {to}"));
        scene.write(&from, &files);
        if arguments.contains('*') {
            scene.succeed(&format!("mkdir {to}"));
            scene.write(&to, &earlier);
        }
    };
    let command = format!("hadoop fs {arguments}");
    reset();
    let prefix = scene.rehearse(&command, STORAGE_CALLS, fault, random);
    reset();
    let ended = scene.run(&format!("{prefix} {command}"));
    let story = format!("{prefix} {command}\n{}: {}", ended.status, ended.stderr.as_bstr());

    let [left, mut copied] = [from, to].map(|folder| scene.read(&folder).unwrap_or_default());
    copied.retain(|name, _| !name.contains("._COPYING_"));
    for (name, content) in &files {
        let is_copied = copied.get(name) == Some(content);
        assert!(is_copied || !ended.status.success(), "success without {name}: {story}");
        assert!(is_copied || copied.get(name) == earlier.get(name), "{name} is short: {story}");
        assert!(left.get(name) == Some(content) || moves && is_copied, "{name} is lost: {story}");
    }
    match copied {
        all if all == files => "all files",
        none if none == earlier => "no file",
        _ => "some files, each whole",
    }
}

pub fn killed(random: &mut Rng) -> &'static str {
    interrupted(random, "signal=KILL")
}

pub fn failing_call(random: &mut Rng) -> &'static str {
    let error = some_error(random);
    interrupted(random, &error)
}
