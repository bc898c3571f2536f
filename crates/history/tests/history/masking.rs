//! What counts as a secret.

use howdah_engine::{Failure, Program};
use howdah_history::MASK;

use crate::{begin, end, history, map, plan};

#[test]
fn settings_are_masked_by_name_and_by_shape() {
    let cases = [
        ("fs.s3a.secret.key", "x", "#"),
        ("my.api-key", "x", "#"),
        ("GITHUB_TOKEN", "x", "#"),
        ("env", "A=1,STRIPE_KEY=x,B=2", "A=1,STRIPE_KEY=#,B=2"),
        (
            "command",
            "load --password 'x y' -Ddb.passwd=z 象",
            "load --password '#' -Ddb.passwd=# 象",
        ),
        (
            "url",
            "jdbc:mysql://ann:p@ss@db:1/x?password=y&z",
            "jdbc:mysql://ann:#@db:1/x?password=#&z",
        ),
        ("url", "s3n://id:a/b@bucket/x", "s3n://id:#@bucket/x"),
        ("url", "hdfs://host:9000/ann@example.org", "hdfs://host:9000/ann@example.org"),
        ("url", "file:///a:b@c", "file:///a:b@c"),
        ("mapreduce.map.output.key.class", "Text", "Text"),
        ("my.tokenizer", "the password is sort.key=1", "the password is sort.key=1"),
    ];
    for (name, value, stored) in cases {
        let ((_folder, history), mut plan) = (history(), plan(1));
        plan.brief.job.settings.set(name, value);
        begin(&history, &plan);
        let (job, stored) = (history.latest().unwrap(), stored.replace('#', MASK));
        assert_eq!(job.header().settings[name], stored);
        assert_eq!(job.plan().unwrap().brief.job.settings.get(name), Some(&*stored));
    }
}

#[test]
fn a_secret_is_masked_wherever_it_turns_up() {
    let secret = "quo\"te\\象\nline";
    let ((_folder, history), mut plan) = (history(), plan(1));
    plan.brief.job.name = format!("with {secret}");
    plan.brief.job.mapper = Program::new("any", [("DB_PASSWORD", secret), ("LANG", "C")]);
    let mut recorder = begin(&history, &plan);
    map(&mut recorder, 0, &format!("<{secret}>"), None);
    end(&mut recorder, Some(Failure::permanent(secret)));

    let job = history.latest().unwrap();
    let stored = job.plan().unwrap().brief.job;
    assert_eq!(stored.mapper, Program::new("any", [("DB_PASSWORD", MASK), ("LANG", "C")]));
    assert_eq!([&stored.name, &job.header().name], [&format!("with {MASK}"); 2]);
    assert_eq!(job.attempts().unwrap()[0].outcome.log, format!("<{MASK}>"));
    assert_eq!(job.error(), Some(MASK));
}
