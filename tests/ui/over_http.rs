//! What the server answers, and what jobs say of it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use howdah_engine::{
    AttemptId, Brief, CustomSplit, Event, Input, Job, JobId, Observer, Outcome, Phase, Plan,
    Program, TaskId, Verdict, plan_maps,
};
use howdah_history::{History, Recorder};
use howdah_storage::Storage;

use crate::http;
use crate::site::Site;

pub const TESTS: &[(&str, fn())] = &[
    ("only_the_token_and_an_own_host_get_in", guard),
    ("a_taken_port_is_named", taken_port),
    ("jobs_print_a_link_without_the_token_while_the_server_lives", links),
    ("a_job_shows_its_flow_partitions_counters_settings_and_logs", whole_job),
    ("a_failure_shows_its_likely_fix_and_its_attempts", failure),
    ("packed_and_replaced_output_is_shown_for_what_it_is", output),
    ("nothing_leads_out_of_the_store_or_an_output_folder", confinement),
    ("large_files_and_folders_come_in_pieces", pieces),
    ("a_job_of_many_tasks_makes_a_small_page", many_tasks),
    ("a_cluster_job_shows_its_nodes_merges_and_duplicates", cluster),
    ("old_and_damaged_records_open", old_and_damaged),
];

const WORDS: &str = r#"
    mkdir in; echo 'a a a a b b b c' > in/one.txt; echo 'a b c d e f g' > in/two.txt
    count() { howdah run --map "echo a note >&2; tr ' ' '\n'" --reduce 'uniq -c' "$@" in; }
"#;

fn guard() {
    let site = Site::start();
    let [host, cookie] = site.headers();
    let ask = |request: &str, headers: &[&str]| {
        http::send(site.port, request, &Vec::from_iter(headers.iter().map(|h| h.to_string())), "")
    };
    let token = &site.token;
    assert_ne!(*token, Site::start().token);
    for path in ["/", "/store", "/style.css", "/jobs/job_1_0001", "/none", "/?token=", "/?token=0"]
    {
        let answer = ask(&format!("GET {path}"), &[&host]);
        assert_eq!(answer.says(&["needs its token"]).lacks(token).status, 403, "{path}");
    }
    assert_eq!(ask("GET /", &[&host, &cookie[..cookie.len() - 1]]).status, 403);
    for foreign in ["Host: example.com", "Host: localhost.example.com", "Host: ", "Accept: */*"] {
        assert_eq!(ask(&format!("GET /?token={token}"), &[foreign, &cookie]).status, 403);
    }
    assert_eq!(ask("GET /", &["Host: localhost:1", &cookie]).status, 200);
    assert_eq!(ask("POST /store", &[&host, &cookie]).status, 405);

    for (path, rest) in [("/store?path=a&", "/store?path=a"), ("//example.com?", "/example.com")] {
        let answer = ask(&format!("GET {path}token={token}"), &[&host]);
        assert_eq!((answer.status, answer.header("location")), (303, Some(rest)));
        assert!(
            answer.header("set-cookie").unwrap().contains(&format!("{token}; Path=/; HttpOnly"))
        );
    }
    let list = site.get("/");
    list.says(&["No job has been run yet"]).lacks(token).lacks("http:");
    assert!(list.header("content-security-policy").unwrap().starts_with("default-src 'none'"));
    assert_eq!(site.get("/jobs/job_1_0001").says(&["there is no job_1_0001"]).status, 404);
    assert_eq!(site.get("/jobs/..%2F..").says(&["is no job id"]).status, 404);
}

fn taken_port() {
    let site = Site::start();
    let said = site.run(&format!("howdah ui --port {} || echo $?", site.port));
    let advice = "name another with --port, or any free one with --port 0";
    assert_eq!(said, format!("howdah: port {} is taken; {advice}\n1\n", site.port));
}

fn links() {
    let mut site = Site::start();
    site.run("echo a > in; hadoop fs -put in /in");
    let own = "howdah run --map cat in";
    let hadoops = "mapred streaming -input /in -output /out$RANDOM -mapper cat";
    let said = site.run(own);
    assert_eq!(said, format!("howdah: watch this job at {}\na\n", site.url(&site.latest())));
    let said = site.run(hadoops);
    let link = site.url(&site.latest());
    assert!(said.contains(&format!("mapreduce.Job: The url to track the job: {link}\n")), "{said}");
    let id = link.rsplit('/').next().unwrap();
    assert!(site.run(&format!("mapred job -status {id}")).contains(&link));
    assert!(!said.contains(&site.token));
    site.run(&format!("! grep -r {} .", site.token));

    site.server = None;
    assert_eq!(site.run(own), "a\n");
    assert!(!site.run(hadoops).contains("http://"));
}

fn whole_job() {
    let site = Site::start();
    site.run(&format!("{WORDS} count -o out -D db.password=swordfish -D colour=green"));
    let job = site.latest();
    let page = |tab: &str| site.get(&format!("{job}{tab}"));
    site.get("/").says(&[&job, "succeeded"]);
    page("").says(&["2 files", "two.txt", "2 maps", "1 → 8", "15 pairs", "1 reducer", "7 keys in"]);
    page("").says(&["uniq -c", "part-00000", "a a a a b b b c", "      5 a", "3 attempts in"]);
    page("").says(&["a × 5\nb × 4\nc × 2</pre>"]).lacks("data-live").lacks("damaged");
    page("/partitions").says(&[">15<", ">7<", ">a</code> 5", ">c</code> 2"]).lacks(">d</code>");
    page("/counters").says(&["Reduce input groups</td><td class=\"number\">7<"]);
    page("/settings").says(&["db.password", "********", "green"]).lacks("swordfish");
    page("/tasks?only=logged").says(&["map 1", "a note"]).lacks("reduce 0");
    page("/attempt?n=0").says(&["one.txt:0+16", "a note\n</pre>", "_m_000000_0"]);
    assert_eq!(page("/attempt?n=3").status, 404);

    site.run("howdah run --map cat --reducers 0 in");
    let job = site.latest();
    site.get(&job).says(&["2 maps", "part-00001"]).lacks("Shuffle");
    site.get(&format!("{job}/partitions")).says(&["no reducers"]);
    site.get(&format!("{job}/output")).says(&["is gone: it was printed"]);
}

fn failure() {
    let site = Site::start();
    site.run(
        r#"echo a > stop.txt; hadoop fs -put stop.txt /in
        ! mapred streaming -input /in -output /out -mapper 'cat stop.txt' -cmdenv API_TOKEN=swordfish"#,
    );
    let job = site.latest();
    let page = site.get(&job);
    page.says(&["map 0 failed", "No such file", "likely fix", "add it to -files", "unstarted"]);
    assert!(page.lacks("swordfish").body.matches("class=\"map failed\" x=").count() > 1);
    let attempt = page.link("The attempt's whole log").unwrap();
    site.get(&attempt).says(&["exit code 1", "stop.txt: No such file"]);
    site.get(&format!("{job}/output")).says(&["Only a job that succeeds"]);
}

fn output() {
    let site = Site::start();
    site.run("printf 'key\\tvalue\\n' | hadoop fs -put - /in");
    for options in [
        "-D mapreduce.output.fileoutputformat.compress=true",
        "-outputformat org.apache.hadoop.mapred.SequenceFileOutputFormat",
    ] {
        site.run(&format!("hadoop fs -rm -r -f /out; mapred streaming {options} -input /in -output /out -mapper cat"));
        site.run("! head -c 3 data/store/out/part* | grep key");
        site.get(&format!("{}/output", site.latest())).says(&["\nkey\tvalue\n"]).lacks("again");
    }
    let job = site.latest();
    site.run("echo other > data/store/out/part-00000; touch -d '1 hour' data/store/out/part-00000");
    site.get(&format!("{job}/output")).says(&["written again since"]);
    site.get(&job).lacks("other");
    site.run("printf '\\37\\213 no gzip' | hadoop fs -put - /bad.gz");
    site.get("/store?path=/bad.gz").says(&["bad.gz", "data: "]);
}

fn confinement() {
    let site = Site::start();
    site.run(&format!(
        r#"{WORDS} count -o out; hadoop fs -mkdir /d
        mkdir private; echo classified | tee private/plans data/outside > outside
        for top in out data/store; do
            ln -s "$PWD/private" $top/folder; ln -s "$PWD/outside" $top/a-file; mkfifo $top/pipe
            echo '<script>1</script>' > $top/page.html
        done"#
    ));
    for top in ["/store".to_owned(), format!("{}/output", site.latest())] {
        let page = |path: &str| site.get(&format!("{top}?path={path}"));
        page("/").says(&["a-file", "folder"]).lacks("classified");
        for path in ["a-file", "folder", "folder/plans", "none/../folder/plans"] {
            page(path).says(&["symbolic link"]).lacks("classified").lacks(">plans<");
        }
        for path in ["../outside", "/../outside", "%2e%2e%2foutside", "d/../../outside"] {
            assert_eq!(page(path).lacks("classified").status, 404, "{path}");
        }
        page("%00").says(&["cannot be shown"]);
        page("pipe").says(&["no text here"]);
        page("page.html").says(&["&#60;script&#62;1"]).lacks("<script>");
    }
}

fn pieces() {
    let site = Site::start();
    site.run(
        "hadoop fs -mkdir /many; cd data/store; (cd many; touch $(seq -f 'file%03g' 250))
        seq 40000 | gzip > lines.gz; yes 字 | head -50000 | tr -d '\\n' > line; truncate -s 20G huge",
    );
    let follow = |path: &str| {
        let (mut pages, mut next) = (Vec::new(), Some(format!("?path={path}")));
        while let Some(query) = next {
            let page = site.get(&format!("/store{query}"));
            next = page.link("Next");
            pages.push(page.body);
        }
        pages
    };
    let text = |path: &str| -> Vec<String> {
        let text_of = |page: &String| {
            page.split_once("\"text\">\n").unwrap().1.split_once("</pre>").unwrap().0.to_owned()
        };
        follow(path).iter().map(text_of).collect()
    };
    let lines = text("lines.gz");
    assert!(lines.len() == 4 && lines.iter().all(|piece| piece.ends_with('\n')));
    assert!(lines.concat() == (1..=40000).map(|n| format!("{n}\n")).collect::<String>());
    assert!(text("line").concat() == "字".repeat(50000));

    let pages = follow("many");
    let names: BTreeSet<_> = pages
        .iter()
        .flat_map(|page| page.split("\">file").skip(1))
        .map(|rest| &rest[..3])
        .collect();
    assert_eq!((pages.len(), names.len()), (3, 250));
    site.get("/store?path=many&page=99").says(&["201–250 of 250"]);
    assert!(site.get("/store?path=huge").says(&["20.00 GiB", "\\0\\0"]).body.len() < 200_000);
    site.get("/store?path=huge&from=20000000000").says(&["the first 64.00 MiB"]);
}

/// Begins the record of a job that would take a cluster, or too long, to run.
fn record(site: &Site, maps: usize) -> Recorder {
    let mut job = Job::new("wide", Program::identity(), Program::identity());
    job.inputs = vec![Input::Custom(vec![CustomSplit::default(); maps])];
    let splits = plan_maps(&job, &Storage::new(&job.settings)).unwrap();
    let brief = Brief { id: JobId::now(), job, map_count: maps, staging: None };
    let mut recorder = Recorder::new(History::at(site.run("printf %s \"$HOWDAH_HOME/history\"")));
    recorder.begin(&Plan { brief, maps: splits.into() });
    recorder
}

fn add(
    recorder: &mut Recorder,
    attempt: AttemptId,
    host: &str,
    seconds: Range<u64>,
    verdict: Verdict,
) {
    let (host, speculative) = (host.to_owned(), attempt.number > 0);
    let started = Event::AttemptStarted { attempt, host, slot: 3, speculative };
    recorder.observe(Duration::from_secs(seconds.start), &started);
    let ended = Event::AttemptEnded { attempt, verdict, outcome: Outcome::default() };
    recorder.observe(Duration::from_secs(seconds.end), &ended);
}

fn many_tasks() {
    let site = Site::start();
    let mut recorder = record(&site, 10_000);
    for index in 0..10_000 {
        let attempt = AttemptId { task: TaskId { phase: Phase::Map, index }, number: 0 };
        let (host, start) = (["one", "two"][index as usize % 2], u64::from(index / 2));
        let verdict = if index == 7777 { Verdict::Failed } else { Verdict::Succeeded };
        add(&mut recorder, attempt, host, start..start + 1, verdict);
    }
    assert!(recorder.tick().is_continue());
    let job = site.latest();
    let page = site.get(&job);
    page.says(&[
        "9,995 more maps",
        "9,994 done",
        "10,000 attempts in 2 slots",
        "map 0 and 29 more",
    ]);
    assert!(page.says(&["map 7777, attempt 0, 1 s, failed"]).body.len() < 100_000);
    site.get(&format!("{job}/tasks?page=100")).says(&["map 9999", "9,901–10,000 of 10,000"]);
}

fn cluster() {
    let site = Site::start();
    let mut recorder = record(&site, 1);
    for (phase, number, host, seconds, verdict) in [
        (Phase::Map, 0, "node1.example.org", 0..9, Verdict::Killed),
        (Phase::Map, 1, "node2.example.org", 5..8, Verdict::Succeeded),
        (Phase::Merge, 0, "node2.example.org", 9..10, Verdict::Succeeded),
    ] {
        let attempt = AttemptId { task: TaskId { phase, index: 0 }, number };
        add(&mut recorder, attempt, host, seconds, verdict);
    }
    drop(recorder);
    site.get(&site.latest()).says(&[
        "process that ran the job is gone",
        ">node1 · 3<",
        r#"class="map killed" x="0%" y="0" width="90%""#,
        r#"class="map succeeded speculative" x="50%" y="34" width="30%""#,
        r#"class="merge succeeded" x="90%" y="34" width="10%""#,
    ]);
}

fn old_and_damaged() {
    let site = Site::start();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/history/tests/fixtures/version-1");
    site.run(&format!(
        r#"cd data/history; cp -r '{fixture}'/* .
        for n in 1 2 3; do cp -r job_*_5088 job_1_000$n; done
        echo rubbish > job_1_0001/status.jsonl
        rm job_1_0002/events.jsonl
        echo '{{"version":99}}' > job_1_0003/status.jsonl"#
    ));
    let old = "/jobs/job_1799102100760_5088";
    site.get(old).says(&["reduce 0 failed", "1 split", "/in.txt", "3 attempts in 1 slot"]);
    site.get("/").says(&[old, "job_1_0001/status.jsonl is damaged", "newer release"]);
    assert_eq!(site.get("/jobs/job_1_0001").says(&["status.jsonl is damaged"]).status, 500);
    site.get("/jobs/job_1_0002").says(&["record is damaged", "events.jsonl", "reduce 0 failed"]);
}
